// What the server has told us. `run` is the latest run, in the form in which the server gives a past one.

import { events, pause } from "./api.js";
import { toast } from "./dom.js";
import { worded } from "./wording.js";

export const session = {
  // connecting, online, offline or unauthorized
  link: "connecting",
  state: null,
  run: null,
  // Counts whatever may have changed how a sheet's rows stand.
  rowNews: 0,
};
const changes = new EventTarget();
export const tell = () => changes.dispatchEvent(new Event("change"));

/** Calls `watcher` now, and at each change until `signal` aborts. */
export function watch(watcher, signal) {
  changes.addEventListener("change", watcher, { signal });
  watcher();
}

export const isRunning = () => session.link === "online" && Boolean(session.state.run || session.state.rows);
export const isFree = () => session.link === "online" && !isRunning();

/** A step is replaced and never changed, so that a view can tell which to draw again. */
function amend(run, change) {
  const last = run.steps.pop();
  run.steps.push({ ...last, ...change(last) });
}

function apply(event) {
  const { run } = session;
  switch (event.kind) {
    case "state":
      if (event.rows || session.state?.rows) session.rowNews++;
      Object.assign(session, { link: "online", state: event });
      break;
    case "run_started":
      session.run = { ...event, status: "running", steps: [], notes: [], values: {} };
      break;
    case "step_started":
      run.steps.push({ ...event, outcome: "unfinished", targets: [], notes: run.notes });
      run.notes = [];
      break;
    case "target_located":
      amend(run, (step) => ({ targets: [...step.targets, event.location] }));
      break;
    case "step_finished":
      amend(run, () => event.record);
      break;
    case "notice":
    case "model_called":
      if (run?.status !== "running") toast(worded(event.message));
      else if (run.steps.at(-1)?.outcome === "unfinished") amend(run, (step) => ({ notes: [...step.notes, event] }));
      else run.notes = [...run.notes, event];
      break;
    case "run_finished":
      Object.assign(run, event.result);
      break;
  }
}

export async function stayConnected() {
  while (true) {
    let link = "offline";
    try {
      let fresh = true;
      for await (const batch of events()) {
        if (fresh) session.run = null;
        fresh = false;
        batch.forEach(apply);
        tell();
      }
    } catch (error) {
      if (error.reason === "unauthorized") link = error.reason;
    }
    session.link = link;
    // It may have ended with the server, or may still be going on.
    if (session.run?.status === "running") session.run.status = "unknown";
    tell();
    await pause(1500);
  }
}
