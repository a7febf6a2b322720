// The latest run, step by step as it goes.

import { againButtons } from "./again.js";
import { saveAsFlow } from "./dialogs.js";
import { empty, fill, h } from "./dom.js";
import { oneLine, runTitle, statusBadge, totals } from "./format.js";
import { isRunning, session, watch } from "./session.js";
import { mark, noteView, outcomeView, stepView } from "./steps.js";

function ending(run) {
  const savable = run.success && run.planner !== "flow";
  // The step just above has its own evidence.
  const { outcome, evidence } = run.steps.at(-1) ?? {};
  const summary = outcome === "failed" ? run.summary?.replace(`\n${evidence}`, "") : run.summary;
  return [
    outcomeView({ ...run, summary }),
    h("p.soft", totals(run)),
    h(
      "div.row",
      h("a.button.small", { href: `#/runs/${run.id}` }, "Open the run"),
      savable && h("button.small", { onclick: () => saveAsFlow(run) }, "Save as a flow"),
      againButtons(run),
    ),
  ];
}

export function activity(signal) {
  const title = h("span.soft.clipped.grow");
  const status = h("span.row", { role: "status" });
  const list = h("ol");
  const afterword = h("div.afterword.stack");
  const idle = empty("No run yet", "The steps of a task show here as they happen, with their time and cost.");
  const planning = h("div.step", mark("running"), h("span.soft", "Planning"));
  const parts = [idle, list, afterword, planning];
  const scroller = h("div.scroller", { tabindex: 0, role: "group", "aria-label": "Steps" }, parts);
  const footer = h("footer.stack", { hidden: true });
  let drawn = { steps: [] };
  let following = true;
  const follow = () => following && (scroller.scrollTop = scroller.scrollHeight);

  function draw(run) {
    if (run !== drawn.run) {
      drawn = { run, steps: [] };
      following = true;
      fill(list);
      fill(title, oneLine(runTitle(run)));
    }
    // Only the last step can change, and its mark depends on how the run stands.
    if (drawn.status !== run.status) drawn.steps.pop();
    for (let index = Math.max(0, drawn.steps.length - 1); index < run.steps.length; index++) {
      if (drawn.steps[index] === run.steps[index]) continue;
      const view = stepView(run, index);
      if (list.children[index]) list.children[index].replaceWith(view);
      else list.append(view);
      drawn.steps[index] = run.steps[index];
    }
    if (drawn.notes !== run.notes) fill(afterword, run.notes.map(noteView));
    if (drawn.status !== run.status) {
      fill(status, statusBadge(run));
      footer.hidden = ["running", "unknown"].includes(run.status);
      fill(footer, !footer.hidden && ending(run));
    }
    Object.assign(drawn, { notes: run.notes, status: run.status });
  }

  let lastTop = 0;
  scroller.addEventListener("scroll", () => {
    const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 24;
    following = atEnd || (following && scroller.scrollTop >= lastTop);
    lastTop = scroller.scrollTop;
  });
  new ResizeObserver(follow).observe(scroller);
  watch(() => {
    const { run } = session;
    for (const part of [title, status, list, afterword]) part.hidden = !run;
    idle.hidden = Boolean(run);
    planning.hidden = !(isRunning() && run?.planner === "model" && run.steps.at(-1)?.outcome !== "unfinished");
    if (run) draw(run);
    else footer.hidden = true;
    follow();
  }, signal);
  return h("section.activity.card.panel", h("header.row", h("h2", "Steps"), title, status), scroller, footer);
}
