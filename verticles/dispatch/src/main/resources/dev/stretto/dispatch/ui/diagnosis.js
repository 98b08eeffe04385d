// Answers "why is my query slow, or waiting?" in a few sentences, most telling first.
import { WAITS, bytes, count, duration, elapsed, isDone, number, tone } from "./format.js";

/** Waits that other stages of the same query do not explain. */
const OUTSIDE_WAITS = ["SLOT", "NO_WORKERS", "SLOW_CLIENT", "SPLIT_LISTING"];
const NOTABLE_SHARE = 0.2;
const SKEW_FACTOR = 3;

export const workMillis = (task, now) =>
  task.startedAt ? Math.max(0, (task.endedAt || now) - task.startedAt - task.stats.waitMillis) : 0;

export function diagnose(query, stages, tasks, now) {
  const notable = elapsed(query, now) * NOTABLE_SHARE;
  return [
    ...rightNow(query, stages),
    ...beforeTasks(query, tasks, notable),
    ...heaviestStage(tasks, now),
    ...longWaits(stages, notable),
    ...skew(tasks, notable, now),
    ...repeats(tasks),
    ...spills(stages),
  ];
}

function* rightNow(query, stages) {
  if (isDone(query)) return;
  const blocked = stages.find((stage) => OUTSIDE_WAITS.includes(stage.waitingFor));
  const busy = stages.filter((stage) => tone(stage) === "running");
  for (const { id, completedSplits, totalSplits } of busy) {
    yield `Stage ${id} is computing, with ${number(completedSplits)} of ${count(totalSplits, "split")} done.`;
  }
  if (busy.length > 0) return;
  if (query.waitingFor) yield `It is waiting for ${WAITS[query.waitingFor]}.`;
  else if (blocked) yield `Stage ${blocked.id} is waiting for ${WAITS[blocked.waitingFor]}.`;
}

function* beforeTasks(query, tasks, notable) {
  const queued = query.startedAt - query.createdAt;
  const planning = d3.min(tasks, (task) => task.createdAt) - query.startedAt;
  if (queued > notable) yield `It was queued for ${duration(queued)}.`;
  if (planning > notable) yield `Planning and placing its first task took ${duration(planning)}.`;
}

function* heaviestStage(tasks, now) {
  const total = (some) => d3.sum(some, (task) => workMillis(task, now));
  const byStage = d3.rollups(tasks, total, (task) => task.stage);
  if (byStage.length < 2 || total(tasks) === 0) return;
  const [stage, millis] = d3.greatest(byStage, ([, work]) => work);
  const share = Math.round((100 * millis) / total(tasks));
  yield `Stage ${stage} did ${share}% of the work: ${duration(millis)} of task time.`;
}

function* longWaits(stages, notable) {
  for (const reason of OUTSIDE_WAITS) {
    const worst = d3.greatest(stages, (stage) => stage.waitMillis[reason] ?? 0);
    if (worst?.waitMillis[reason] > notable) {
      const time = duration(worst.waitMillis[reason]);
      yield reason === "SLOT"
        ? `For ${time}, stage ${worst.id} had more tasks ready than the workers had free slots.`
        : `Stage ${worst.id} waited ${time} for ${WAITS[reason]}.`;
    }
  }
}

function* skew(tasks, notable, now) {
  for (const [stage, own] of d3.group(tasks, (task) => task.stage)) {
    const [slowest, ...others] = d3.sort(own, (task) => -workMillis(task, now));
    const longest = workMillis(slowest, now);
    const typical = d3.median(others, (task) => workMillis(task, now));
    if (longest > notable && longest > SKEW_FACTOR * typical) {
      yield `Stage ${stage} is uneven: task ${slowest.id} on ${slowest.node} took ` +
        `${duration(longest)}, the others about ${duration(typical)}.`;
    }
  }
}

function* repeats(tasks) {
  const retries = tasks.filter((task) => task.attempt > 0 && !task.speculative).length;
  const stragglers = tasks.filter((task) => task.speculative).length;
  const cause = tasks.find((task) => task.failure)?.failure.message;
  if (retries) yield `${count(retries, "task")} ran again${cause ? `: ${cause}` : "."}`;
  if (stragglers) yield `${count(stragglers, "straggler")} got a second attempt elsewhere.`;
}

function* spills(stages) {
  const spilled = d3.sum(stages, (stage) => stage.stats.spilledBytes);
  if (spilled) yield `${bytes(spilled)} did not fit in memory and went to disk.`;
}
