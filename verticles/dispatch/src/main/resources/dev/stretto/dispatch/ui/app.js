import { html, render, useEffect, useState } from "./preact.js";
import { ClusterPage } from "./cluster-page.js";
import { count } from "./format.js";
import { useCluster } from "./live.js";
import { QueryList } from "./query-list.js";
import { QueryPage } from "./query-page.js";
import { SqlPage } from "./sql-page.js";

const TABS = { queries: "Queries", sql: "SQL", cluster: "Cluster" };

function useRoute() {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  const [tab, id] = hash.slice(2).split("/");
  return { tab: Object.hasOwn(TABS, tab) ? tab : "queries", id };
}

function App() {
  const { tab, id } = useRoute();
  const cluster = useCluster();
  return html`
    <header>
      <strong>Stretto</strong>
      <nav>
        ${Object.entries(TABS).map(
          ([name, label]) =>
            html`<a href="#/${name}" aria-current=${name === tab ? "page" : null}>${label}</a>`,
        )}
      </nav>
      <span role="status" class=${cluster.connected ? "muted" : "problem"}>
        ${cluster.connected ? `Live, ${count(cluster.nodes.size, "worker")}` : "Connecting…"}
      </span>
    </header>
    <main>
      ${tab === "queries" && id && html`<${QueryPage} key=${id} id=${id} />`}
      ${tab === "queries" && !id && html`<${QueryList} queries=${cluster.queries} />`}
      ${tab === "cluster" && html`<${ClusterPage} cluster=${cluster} />`}
      <div hidden=${tab !== "sql"}><${SqlPage} /></div>
    </main>
  `;
}

render(html`<${App} />`, document.body);
