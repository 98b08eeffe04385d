import { html, useState } from "./preact.js";
import { State, Table, WAITS, duration, elapsed, isDone, number, tone, words } from "./format.js";
import { useNow } from "./live.js";

const PAGE = 50;
const FILTERS = ["all", "running", "waiting", "finished", "failed", "stopped"];

function note(query) {
  if (query.failure) return tone(query) === "failed" ? words(query.failure.code) : "";
  return query.waitingFor ? `for ${WAITS[query.waitingFor]}` : "";
}

export function QueryList({ queries }) {
  const [filter, setFilter] = useState("all");
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(PAGE);
  const all = d3.sort([...queries.values()].reverse(), isDone);
  const now = useNow(all.length > 0 && !isDone(all[0]));
  const found = all.filter((query) =>
    `${query.id} ${query.user} ${query.sql}`.toLowerCase().includes(search.toLowerCase()),
  );
  const within = (name) => found.filter((query) => name === "all" || tone(query) === name);
  const rows = within(filter);
  const columns = [
    ["Query", (query) => html`<a href="#/queries/${query.id}">${query.id}</a>`, "code"],
    ["State", (query) => html`<${State} of=${query} /> <span class="muted">${note(query)}</span>`],
    ["Time", (query) => duration(elapsed(query, now)), "number"],
    ["CPU", (query) => isDone(query) && duration(query.stats.cpuMillis), "number"],
    ["Splits", (query) => isDone(query) && number(query.completedSplits), "number"],
    ["User", (query) => query.user],
    ["SQL", (query) => query.sql, "code clipped"],
  ];
  return html`
    <div class="toolbar">
      ${FILTERS.map(
        (name) => html`
          <button aria-pressed=${name === filter} onClick=${() => setFilter(name)}>
            ${name === "stopped" ? "canceled" : name} <span class="muted">${within(name).length}</span>
          </button>
        `,
      )}
      <input
        type="search"
        aria-label="Search queries"
        placeholder="Search SQL, user or id"
        onInput=${(event) => setSearch(event.target.value)}
      />
    </div>
    <section>
      ${rows.length > 0
        ? html`<${Table} columns=${columns} rows=${rows.slice(0, shown)} />`
        : html`<p class="muted">No queries here. <a href="#/sql">Run one.</a></p>`}
    </section>
    ${rows.length > shown &&
    html`<button onClick=${() => setShown(shown * 2)}>Show more of ${rows.length}</button>`}
  `;
}
