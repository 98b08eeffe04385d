import { html, useState } from "./preact.js";
import { Table, count, duration } from "./format.js";
import { cancelQuery } from "./live.js";

const MAX_ROWS = 1000;
const NUMERIC = /^(tinyint|smallint|integer|bigint|real|double|decimal)/;

// A bigint can be too large for a JavaScript number, so it keeps its digits as text.
const exactIntegers = (key, value, context) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;

async function exchange(path, options) {
  const response = await fetch(path, options);
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return JSON.parse(text, exactIntegers);
}

/** Runs the statement through the client protocol, and reports after each response. */
async function run(sql, namespace, report) {
  const [catalog, schema] = namespace.split(".");
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const headers = {
    "X-Presto-Source": "console",
    "X-Presto-Time-Zone": timeZone,
    ...(catalog && { "X-Presto-Catalog": catalog }),
    ...(schema && { "X-Presto-Schema": schema }),
  };
  const rows = [];
  let page = await exchange("/v1/statement", { method: "POST", headers, body: sql.replace(/;\s*$/, "") });
  while (true) {
    page.data?.slice(0, MAX_ROWS + 1 - rows.length).forEach((row) => rows.push(row));
    const cut = rows.length > MAX_ROWS;
    report({ ...page, rows: rows.slice(0, MAX_ROWS), cut, running: page.nextUri && !cut });
    if (!page.nextUri) return;
    if (cut) return cancelQuery(page.id);
    page = await exchange(new URL(page.nextUri).pathname + new URL(page.nextUri).search);
  }
}

function cell(value) {
  if (value === null) return html`<span class="muted">NULL</span>`;
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

function Outcome({ result }) {
  const columns = result.columns?.map((column, index) => [
    html`${column.name}<br /><span class="muted">${column.type}</span>`,
    (row) => cell(row[index]),
    NUMERIC.test(column.type) ? "number" : "value",
  ]);
  const size = result.cut ? `The first ${MAX_ROWS} rows` : count(result.rows.length, "row");
  return html`
    <section>
      <p role="status">
        ${result.running ? "Running" : result.error ? "Failed" : size},
        ${" "}${duration(result.stats.elapsedTimeMillis ?? 0)}.
        ${" "}<a id="details" href="#/queries/${result.id}">See its stages</a>
      </p>
      ${!result.error && columns && html`<${Table} columns=${columns} rows=${result.rows} />`}
    </section>
  `;
}

export function SqlPage() {
  const [result, setResult] = useState({});
  const submit = (event) => {
    event.preventDefault();
    const { sql, namespace } = event.target.elements;
    setResult({ running: true });
    run(sql.value, namespace.value.trim(), setResult).catch((error) => setResult({ error }));
  };
  const runOnEnter = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !result.running) {
      event.target.form.requestSubmit();
    }
  };
  return html`
    <form onSubmit=${submit}>
      <textarea
        name="sql"
        aria-label="SQL"
        rows="9"
        required
        spellcheck=${false}
        placeholder="SELECT returnflag, count(*) FROM tpch.tiny.lineitem GROUP BY 1"
        onKeyDown=${runOnEnter}
      />
      <div class="toolbar">
        <button id="run" class="primary" disabled=${result.running}>Run</button>
        ${result.running && result.id &&
        html`<button type="button" onClick=${() => cancelQuery(result.id)}>Cancel</button>`}
        <span class="muted">Ctrl+Enter runs it</span>
        <input name="namespace" aria-label="Catalog and schema" placeholder="catalog.schema" />
      </div>
    </form>
    ${result.error && html`<pre role="alert" class="problem">${result.error.message}</pre>`}
    ${result.id && html`<${Outcome} result=${result} />`}
  `;
}
