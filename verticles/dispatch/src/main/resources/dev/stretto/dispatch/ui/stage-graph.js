import { html } from "./preact.js";
import { WAITS, bytes, count, duration, isDone, tone, words } from "./format.js";

const [WIDTH, HEIGHT, GAP_X, GAP_Y] = [172, 62, 24, 10];
const MAX_LABEL = 27;

/** A tree layout. A stage with several readers hangs under the first, and has a line to each. */
function layOut(stages) {
  const byId = new Map(stages.map((stage) => [stage.id, stage]));
  const read = new Set(stages.flatMap((stage) => stage.inputs));
  const placed = new Set();
  const inputs = (stage) =>
    stage.inputs.filter((id) => byId.has(id) && !placed.has(id) && placed.add(id)).map((id) => byId.get(id));
  const client = { inputs: stages.map((stage) => stage.id).filter((id) => !read.has(id)) };
  const tree = d3.tree().nodeSize([HEIGHT + GAP_Y, WIDTH + GAP_X]).separation(() => 1);
  const nodes = tree(d3.hierarchy(client, inputs)).descendants().slice(1);
  const [top, right] = [d3.min(nodes, (node) => node.x), d3.max(nodes, (node) => node.y)];
  return new Map(nodes.map((node) => [node.data.id, { x: right - node.y, y: node.x - top }]));
}

/** What a stage is about: the tables that it reads or, with none, its operators. */
function subject(plan = "") {
  const tables = [...plan.matchAll(/Scan\W+[^\s.]+\.[^\s.]+\.(\w+)/g)].map((found) => found[1]);
  const steps = plan.match(/Join|Aggregate|Window|Sort|Limit|Union|TableWrite|Output/g) ?? [];
  return [...new Set(tables.length > 0 ? tables : steps.map(words))].join(", ");
}

const clip = (text) => (text.length > MAX_LABEL ? `${text.slice(0, MAX_LABEL - 1)}…` : text);

function StageBox({ stage, at, plan, selected, onSelect }) {
  const { outputRows, outputBytes, cpuMillis } = stage.stats;
  const waiting = stage.waitingFor && !isDone(stage);
  const state = waiting ? `for ${WAITS[stage.waitingFor]}` : `${duration(cpuMillis)} CPU`;
  const share = isDone(stage) ? 1 : stage.completedSplits / Math.max(1, stage.totalSplits);
  return html`
    <g
      class="stage ${tone(stage)}"
      transform="translate(${at.x} ${at.y})"
      role="button"
      tabindex="0"
      aria-pressed=${selected}
      onClick=${onSelect}
      onKeyDown=${(event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), onSelect())}
    >
      <title>Stage ${stage.id}: ${words(stage.state)}. ${subject(plan)}</title>
      <rect class="box" width=${WIDTH} height=${HEIGHT} rx="6" />
      <rect class="done" x="4" y=${HEIGHT - 6} width=${(WIDTH - 8) * share} height="3" />
      <text x="9" y="17" class="name">${clip(`${stage.id}  ${subject(plan)}`)}</text>
      <text x="9" y="33">${clip(`${waiting ? "waits" : `${words(stage.state)},`} ${state}`)}</text>
      <text x="9" y="48">${count(outputRows, "row")}, ${bytes(outputBytes)} out</text>
    </g>
  `;
}

export function StageGraph({ stages, plans, selected, onSelect }) {
  const places = layOut(stages);
  const width = d3.max(places.values(), (place) => place.x) + WIDTH + 4;
  const height = d3.max(places.values(), (place) => place.y) + HEIGHT + 4;
  const edge = (from, to) =>
    d3.linkHorizontal()({
      source: [from.x + WIDTH, from.y + HEIGHT / 2],
      target: [to.x, to.y + HEIGHT / 2],
    });
  return html`
    <div class="scroll">
      <svg class="graph" viewBox="-2 -2 ${width} ${height}" style=${{ maxWidth: width, minWidth: width * 0.6 }}>
        ${stages.flatMap((stage) =>
          stage.inputs
            .filter((id) => places.has(id))
            .map((id) => html`<path d=${edge(places.get(id), places.get(stage.id))} />`),
        )}
        ${stages.map(
          (stage) => html`
            <${StageBox}
              key=${stage.id}
              stage=${stage}
              at=${places.get(stage.id)}
              plan=${plans.get(stage.id)}
              selected=${stage.id === selected}
              onSelect=${() => onSelect(stage.id)}
            />
          `,
        )}
      </svg>
    </div>
  `;
}
