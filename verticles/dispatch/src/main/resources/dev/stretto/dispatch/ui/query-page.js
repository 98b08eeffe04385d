import { html, useState } from "./preact.js";
import { diagnose, workMillis } from "./diagnosis.js";
import { State, Table, WAITS, bytes, duration, elapsed, isDone, number, tone, words } from "./format.js";
import { cancelQuery, useNow, useQuery } from "./live.js";
import { StageGraph } from "./stage-graph.js";
import { Timeline } from "./timeline.js";

const MAX_TASK_ROWS = 100;

const CHANGE_COLUMNS = [
  ["Stage", (change) => change.stage, "number"],
  ["Change", (change) => words(change.kind)],
  ["Why", (change) => change.reason, "wrapped"],
];

function StageDetail({ stage, plan, tasks, now }) {
  const waits = Object.entries(stage.waitMillis).filter(([, millis]) => millis > 0);
  const columns = [
    ["Task", (task) => task.id, "number"],
    ["Attempt", (task) => task.attempt, "number"],
    ["Worker", (task) => task.node, "code"],
    ["State", (task) => html`<${State} of=${task} /> ${task.waitingFor && `for ${WAITS[task.waitingFor]}`}`],
    ["Working", (task) => duration(workMillis(task, now)), "number"],
    ["Waiting", (task) => duration(task.stats.waitMillis), "number"],
    ["Splits", (task) => task.splits, "number"],
    ["Rows out", (task) => number(task.stats.outputRows), "number"],
    ["Bytes out", (task) => bytes(task.stats.outputBytes), "number"],
    ["Error", (task) => task.failure?.message, "wrapped"],
  ];
  const slowestFirst = d3.sort(tasks, (task) => -workMillis(task, now)).slice(0, MAX_TASK_ROWS);
  return html`
    <section>
      <h2>Stage ${stage.id} <${State} of=${stage} /></h2>
      <p>${waits.map(([reason, millis]) => `Waited ${duration(millis)} for ${WAITS[reason]}. `)}</p>
      <pre tabindex="0">${plan}</pre>
      <${Table} columns=${columns} rows=${slowestFirst.map((task) => ({ ...task, key: `${task.id}.${task.attempt}` }))} />
    </section>
  `;
}

export function QueryPage({ id }) {
  const live = useQuery(id);
  const [selected, setSelected] = useState(null);
  const { query } = live;
  const now = useNow(query && !isDone(query));
  if (!query) {
    return html`<p class="muted">${live.missing ? "This server has no such query." : "Loading…"}</p>`;
  }
  const tasks = [...live.tasks.values()];
  // A stage with more splits than slots always wants another slot, but is not held up while it computes.
  const computing = new Set(tasks.filter((task) => tone(task) === "running").map((task) => task.stage));
  const stages = d3
    .sort(live.stages.values(), (stage) => stage.id)
    .map((stage) => (computing.has(stage.id) ? { ...stage, state: "RUNNING", waitingFor: null } : stage));
  const onSelect = (stage) => setSelected(stage === selected ? null : stage);
  const cpu = d3.sum(stages, (stage) => stage.stats.cpuMillis);
  return html`
    <div class="toolbar">
      <h1 class="code">${query.id}</h1>
      <span id="query-state" role="status"><${State} of=${query} /></span>
      <span class="muted">
        ${duration(elapsed(query, now))}, ${duration(cpu)} CPU, by ${query.user}
        ${query.resourceGroup && ` in group ${query.resourceGroup}`}
      </span>
      ${!isDone(query) && html`<button id="cancel" onClick=${() => cancelQuery(id)}>Cancel query</button>`}
    </div>
    <div class="pair">
      <section>
        <h2>Where the time goes</h2>
        ${query.failure && html`<p class="problem">${query.failure.code}: ${query.failure.message}</p>`}
        <ul>
          ${diagnose(query, stages, tasks, now).map((finding) => html`<li>${finding}</li>`)}
        </ul>
      </section>
      <section>
        <h2>SQL</h2>
        <pre class="sql" tabindex="0">${query.sql}</pre>
      </section>
    </div>
    ${tasks.length > 0 &&
    html`<section>
      <h2>Tasks by worker</h2>
      <${Timeline} ...${{ query, tasks, now, selected, onSelect }} />
    </section>`}
    ${stages.length > 0 &&
    html`<section>
      <h2>Stages <span class="muted">Rows flow left to right. Pick a stage for its plan and tasks.</span></h2>
      <${StageGraph} plans=${live.plans} ...${{ stages, selected, onSelect }} />
    </section>`}
    ${selected !== null &&
    html`<${StageDetail}
      stage=${live.stages.get(selected)}
      plan=${live.plans.get(selected)}
      tasks=${tasks.filter((task) => task.stage === selected)}
      now=${now}
    />`}
    ${live.changes.length > 0 &&
    html`<section>
      <h2>Changes to the plan at run time</h2>
      <${Table} columns=${CHANGE_COLUMNS} rows=${live.changes} />
    </section>`}
  `;
}
