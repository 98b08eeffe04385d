import { html } from "./preact.js";

export const WAITS = {
  FIRST_POLL: "the client's first request",
  RESOURCE_GROUP: "room in its resource group",
  PLANNER: "the planner",
  NO_WORKERS: "a worker to join",
  CHILD_SECTIONS: "earlier stages",
  MATERIALIZATION_LIMIT: "a running section to end",
  EARLIER_PHASE: "an earlier phase",
  BUILD_INPUT: "a join's build side",
  INPUT_DATA: "input rows",
  SPLIT_LISTING: "the list of splits",
  SLOT: "a free slot",
  SLOW_CONSUMER: "a slower stage",
  SLOW_CLIENT: "the client to read",
};

const ENDED = ["FINISHED", "FAILED", "CANCELED", "ABORTED"];
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const isDone = (status) => ENDED.includes(status.state);
export const number = (value) => compact.format(value);
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const words = (name) => name.toLowerCase().replaceAll("_", " ");
export const elapsed = (query, now) => Math.max(0, (query.endedAt || now) - query.createdAt);

export function bytes(value) {
  const unit = value < 1024 ? 0 : Math.floor(Math.log2(value) / 10);
  return `${d3.format(".1~f")(value / 1024 ** unit)} ${["B", "kB", "MB", "GB", "TB", "PB"][unit]}`;
}

export function duration(millis) {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 120_000) return `${(millis / 1000).toFixed(1)} s`;
  return `${(millis / 60_000).toFixed(1)} min`;
}

/** The class that colours a query, stage or task. */
export function tone(status) {
  if (status.failure?.code === "USER_CANCELED") return "stopped";
  if (status.state === "FINISHED") return "finished";
  if (status.state === "FAILED") return "failed";
  if (isDone(status)) return "stopped";
  return status.waitingFor || ["PLANNED", "QUEUED"].includes(status.state) ? "waiting" : "running";
}

export function State({ of }) {
  const label = of.failure?.code === "USER_CANCELED" ? "canceled" : words(of.state);
  return html`<span class="state ${tone(of)}">${label}</span>`;
}

/** Columns are [heading, cell, class]. */
export function Table({ columns, rows }) {
  return html`
    <div class="scroll">
      <table>
        <thead>
          <tr>
            ${columns.map(([heading, , kind]) => html`<th class=${kind}>${heading}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) => html`
              <tr key=${row.key ?? row.id}>
                ${columns.map(([, cell, kind]) => html`<td class=${kind}>${cell(row)}</td>`)}
              </tr>
            `,
          )}
        </tbody>
      </table>
    </div>
  `;
}
