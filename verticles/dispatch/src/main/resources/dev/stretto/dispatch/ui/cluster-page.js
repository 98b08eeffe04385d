import { html, useEffect, useState } from "./preact.js";
import { Table, bytes, duration, words } from "./format.js";
import { getJson } from "./live.js";

const usage = (used, limit) =>
  html`<progress value=${used} max=${limit} /> ${used} of ${limit}`;

const WORKER_COLUMNS = [
  ["Worker", (node) => node.id, "code"],
  ["State", (node) => words(node.state)],
  ["Address", (node) => node.uri, "code"],
  ["Rack", (node) => node.rack],
  ["Busy slots", (node) => usage(node.runningTasks, node.slots)],
  ["Waiting tasks", (node) => node.waitingTasks, "number"],
  ["Buffered", (node) => bytes(node.bufferedBytes), "number"],
  ["Spilled", (node) => bytes(node.spilledBytes), "number"],
  ["Memory", (node) => bytes(node.memoryBytes), "number"],
];

const GROUP_COLUMNS = [
  ["Group", (group) => group.id, "code"],
  ["Policy", (group) => words(group.schedulingPolicy)],
  ["Running", (group) => usage(group.runningQueries, group.hardConcurrencyLimit)],
  ["Queued", (group) => group.queuedQueries, "number"],
  ["Memory", (group) => bytes(group.memoryBytes), "number"],
  ["CPU used", (group) => duration(group.cpuUsageMillis), "number"],
  ["At its limit of", (group) => group.limitedBy && words(group.limitedBy)],
];

const flatten = (groups) => groups.flatMap((group) => [group, ...flatten(group.subGroups)]);

export function ClusterPage({ cluster }) {
  const [groups, setGroups] = useState([]);
  // Groups change only when a query does.
  useEffect(() => void getJson("/v1/resourceGroups").then(setGroups), [cluster.changes]);
  return html`
    <section>
      <h2>Workers</h2>
      <${Table} columns=${WORKER_COLUMNS} rows=${d3.sort(cluster.nodes.values(), (node) => node.id)} />
    </section>
    <section>
      <h2>Resource groups</h2>
      <${Table} columns=${GROUP_COLUMNS} rows=${flatten(groups)} />
    </section>
  `;
}
