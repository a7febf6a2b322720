// The parts of a run that the live view and a past run's page share.

import { h, svg } from "./dom.js";
import { count, dotted, price, seconds } from "./format.js";
import { tablesView } from "./tables.js";
import { worded } from "./wording.js";

const MARKS = {
  done: ["good", "M2 6.5l2.7 2.7L10 3.2"],
  unconfirmed: ["warn", "M2 6.5l2.7 2.7L10 3.2"],
  failed: ["bad", "M3 3l6 6M9 3L3 9"],
  skipped: ["plain", "M2.5 6h7"],
  planned: ["warn", "M2 6h8M7 3l3 3-3 3"],
  running: ["busy", "M6 1.5A4.5 4.5 0 1 1 1.5 6"],
  unfinished: ["plain", "M6 2.5v4M6 9.5v0"],
};

export function mark(outcome) {
  const [tone, d] = MARKS[outcome] ?? MARKS.unfinished;
  const picture = svg("svg", { viewBox: "0 0 12 12" }, svg("path", { d }));
  return h(`span.mark.${tone}`, { role: "img", "aria-label": outcome, title: outcome }, picture);
}

export function noteView(note) {
  if (note.kind === "notice") return h("p.note.warn", worded(note.message));
  const tokens = count(note.usage.input_tokens + note.usage.output_tokens, "token");
  const about = dotted(`Model: ${note.purpose}`, seconds(note.seconds), tokens, price(note.usage));
  return h("details", h("summary", about), h("pre", note.reply));
}

export function stepView(run, index, ...more) {
  const step = run.steps[index];
  const running = step.outcome === "unfinished" && run.status === "running";
  const unconfirmed = step.outcome === "done" && step.effect === "unconfirmed";
  const thought = step.thought !== run.steps[index - 1]?.thought && step.thought;
  const around = step.within?.map(({ block, round }) => (round ? `${block} (round ${round})` : block)).join(" › ");
  return h(
    "li.step",
    mark(running ? "running" : unconfirmed ? "unconfirmed" : step.outcome),
    h("code", step.step),
    h("span.figure", dotted(step.seconds != null && seconds(step.seconds), spent(step))),
    around && h("p.soft.clipped", around),
    thought && h("p.soft.thought", thought),
    step.evidence && h("p.soft", step.outcome === "failed" ? worded(step.evidence) : step.evidence),
    step.repair && h("p.note.warn", `Repaired: ${step.repair}`),
    step.notes.map(noteView),
    more,
  );
}

/** The calls made in a step, and those that planned it. */
function spent({ notes }) {
  const costs = notes.filter((note) => note.usage).map((note) => note.usage.cost);
  if (!costs.length || costs.includes(null)) return "";
  return price({ cost: costs.reduce((sum, cost) => sum + cost) });
}

function unconfirmedView({ unconfirmed = [], steps }) {
  const written = new Set(steps.filter((step) => unconfirmed.includes(step.number)).map((step) => step.step));
  const heading = `${count(unconfirmed.length, "value")} could not be read back. Check the program:`;
  return unconfirmed.length && h("div.note.warn.unconfirmed", heading, h("ul.mono", [...written].map((step) => h("li", step))));
}

export function outcomeView(run) {
  const texts = Object.entries(run.values).filter(([name]) => !Object.hasOwn(run.tables ?? {}, name));
  const values = texts.map(([name, value]) => [h("dt", name), h("dd", value)]);
  const summary = ["verified", "done"].includes(run.status) ? run.summary : worded(run.summary ?? "");
  return [summary && h("p.summary", summary), unconfirmedView(run), values.length && h("dl.values.mono", values), tablesView(run)];
}
