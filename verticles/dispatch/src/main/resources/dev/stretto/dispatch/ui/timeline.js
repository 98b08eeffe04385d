import { html } from "./preact.js";
import { count, duration, elapsed, tone, words } from "./format.js";

const [WIDTH, LEFT, RIGHT, LANE, AXIS, PADDING] = [1300, 60, 30, 18, 20, 8];
const LEGEND = ["running", "finished", "waiting", "failed", "stopped", "retry", "straggler"];

/** Each worker's tasks, in as few lanes as keep them from overlapping. */
function pack(tasks, now) {
  let top = AXIS;
  const workers = d3.groups(d3.sort(tasks, (task) => task.createdAt), (task) => task.node);
  return d3.sort(workers, ([node]) => node).map(([node, own]) => {
    const laneEnds = [];
    const bars = own.map((task) => {
      const free = laneEnds.findIndex((end) => end <= task.createdAt);
      const lane = free < 0 ? laneEnds.length : free;
      laneEnds[lane] = task.endedAt || now;
      return { task, y: top + PADDING / 2 + lane * LANE };
    });
    const band = { node, bars, top, bottom: top + laneEnds.length * LANE + PADDING };
    top = band.bottom;
    return band;
  });
}

function Bar({ task, y, x, now, dimmed, onSelect }) {
  const end = task.endedAt || now;
  const [from, to] = [x(task.createdAt), x(end)];
  const waited = (task.startedAt || end) - task.createdAt + task.stats.waitMillis;
  const mark = task.speculative ? "straggler" : task.attempt > 0 ? "retry" : "";
  return html`
    <g class="task ${tone(task)} ${dimmed ? "dimmed" : ""}" data-stage=${task.stage} onClick=${onSelect}>
      <title>
        Stage ${task.stage}, task ${task.id}, attempt ${task.attempt}: ${words(task.state)}.
        ${" "}${duration(end - task.createdAt)}, of which ${duration(waited)} waiting.
        ${" "}${count(task.stats.outputRows, "row")} out. ${task.failure?.message}
      </title>
      <rect class=${mark} x=${from} y=${y} width=${Math.max(2, to - from - 1)} height=${LANE - 3} rx="2" />
      <rect class="waiting" x=${from} y=${y + LANE - 7} width=${Math.min(to, x(task.createdAt + waited)) - from} height="4" />
      ${to - from > 18 && html`<text x=${from + 3} y=${y + 10}>${task.stage}</text>`}
    </g>
  `;
}

export function Timeline({ query, tasks, now, selected, onSelect }) {
  const bands = pack(tasks, now);
  const height = bands.at(-1).bottom;
  const scale = d3.scaleLinear([0, Math.max(1, elapsed(query, now))], [LEFT, WIDTH - RIGHT]).clamp(true);
  const x = (time) => scale(time - query.createdAt);
  return html`
    <svg class="timeline" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="Tasks by worker over time">
      ${scale.ticks(8).map(
        (tick) => html`
          <line x1=${scale(tick)} x2=${scale(tick)} y1=${AXIS - 4} y2=${height} />
          <text x=${scale(tick)} y="11" text-anchor="middle">${duration(tick)}</text>
        `,
      )}
      ${bands.map(
        (band) => html`
          <line x1="0" x2=${WIDTH} y1=${band.top} y2=${band.top} />
          <text x="0" y=${band.top + 16} class="code">${band.node}</text>
          ${band.bars.map(
            (bar) => html`
              <${Bar}
                ...${bar}
                x=${x}
                now=${now}
                dimmed=${selected !== null && bar.task.stage !== selected}
                onSelect=${() => onSelect(bar.task.stage)}
              />
            `,
          )}
        `,
      )}
    </svg>
    <p class="legend">
      ${LEGEND.map(
        (name) => html`<span><svg width="22" height="12" class="task ${name}"><rect class=${name} x="1" y="1" width="20" height="10" rx="2" /></svg> ${name}</span>`,
      )}
      <span>Numbers are stages.</span>
    </p>
  `;
}
