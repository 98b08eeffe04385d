// State that the status topics keep current.
import { useEffect, useRef, useState } from "./preact.js";
import { isDone } from "./format.js";

const KEPT_QUERIES = 2000;
const REDRAW_MILLIS = 100;

export const getJson = async (path) => (await fetch(path)).json();
export const cancelQuery = (id) => fetch(`/v1/query/${id}`, { method: "DELETE" });

/** Mutable state, and a function that redraws once for a burst of changes. */
function useLive(initial) {
  const state = useRef(initial).current;
  const timer = useRef(0);
  const [, setVersion] = useState(0);
  const redraw = () => {
    timer.current ||= setTimeout(() => {
      timer.current = 0;
      setVersion((version) => version + 1);
    }, REDRAW_MILLIS);
  };
  return [state, redraw];
}

/** The time, ticking only while something is still running. */
export function useNow(ticking) {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = ticking && setInterval(() => setTick(Date.now()), 500);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

export function useCluster() {
  const [cluster, redraw] = useLive({ queries: new Map(), nodes: new Map(), changes: 0 });
  useEffect(() => {
    const events = new EventSource("/v1/events?topics=queries,nodes");
    events.onopen = async () => {
      cluster.queries.clear();
      cluster.nodes.clear();
      const [queries, nodes] = await Promise.all([getJson("/v1/query"), getJson("/v1/node")]);
      // Events that came in the meantime are newer than the lists.
      const byId = (list) => list.map((item) => [item.id, item]);
      cluster.queries = new Map([...byId(queries.reverse()), ...cluster.queries]);
      cluster.nodes = new Map([...byId(nodes), ...cluster.nodes]);
      cluster.connected = true;
      redraw();
    };
    events.onerror = () => {
      cluster.connected = false;
      redraw();
    };
    events.onmessage = (message) => {
      const { type, status } = JSON.parse(message.data);
      if (type === "query") rememberQuery(cluster.queries, status);
      else if (status.state === "GONE") cluster.nodes.delete(status.id);
      else cluster.nodes.set(status.id, status);
      cluster.changes++;
      redraw();
    };
  }, []);
  return cluster;
}

function rememberQuery(queries, query) {
  queries.set(query.id, query);
  for (const old of queries.values()) {
    if (queries.size <= KEPT_QUERIES) break;
    if (isDone(old)) queries.delete(old.id);
  }
}

export function useQuery(id) {
  const [live, redraw] = useLive({ stages: new Map(), tasks: new Map(), plans: new Map() });
  const putTask = (task) => live.tasks.set(`${task.stage}.${task.id}.${task.attempt}`, task);
  const putPlans = (detail) => detail.stages.forEach((stage) => live.plans.set(stage.id, stage.plan));
  // Events carry no plan text, so it is fetched when they show that it has changed.
  const fetchPlans = async () => {
    const again = live.fetching;
    live.fetching = true;
    live.stale = again;
    if (again) return;
    putPlans(await getJson(`/v1/query/${id}`));
    live.fetching = false;
    redraw();
    if (live.stale) fetchPlans();
  };
  const apply = {
    snapshot(detail) {
      Object.assign(live, { query: detail, changes: detail.planChanges });
      detail.stages.forEach((stage) => live.stages.set(stage.id, stage));
      detail.stages.flatMap((stage) => stage.tasks).forEach(putTask);
      putPlans(detail);
    },
    query: (status) => (live.query = { ...status, sql: live.query.sql }),
    stage(status) {
      if (!live.stages.has(status.id)) fetchPlans();
      live.stages.set(status.id, status);
    },
    task: putTask,
    planChange(change) {
      live.changes.push(change);
      fetchPlans();
    },
  };
  useEffect(() => {
    const events = new EventSource(`/v1/query/${id}/events`);
    events.onmessage = (message) => {
      const { type, status } = JSON.parse(message.data);
      apply[type](status);
      if (isDone(live.query)) events.close();
      // A failed query's tasks end just after it does, when its stream is already over.
      if (type === "query" && status.state === "FAILED") {
        setTimeout(() => getJson(`/v1/query/${id}`).then(apply.snapshot).then(redraw), REDRAW_MILLIS);
      }
      redraw();
    };
    events.onerror = () => {
      live.missing = events.readyState === EventSource.CLOSED;
      redraw();
    };
    return () => events.close();
  }, [id]);
  return live;
}
