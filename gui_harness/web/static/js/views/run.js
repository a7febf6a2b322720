import { againButtons } from "../again.js";
import { get } from "../api.js";
import { saveAsFlow } from "../dialogs.js";
import { h } from "../dom.js";
import { dotted, moment, runTitle, statusBadge, totals } from "../format.js";
import { pictures, shotView } from "../shots.js";
import { noteView, outcomeView, stepView } from "../steps.js";
import { refreshWithRuns } from "./runs.js";

function shotsView(picture, step) {
  const aimed = step.targets.filter((target) => target.screenshot);
  const shots = [
    ...aimed.map((target) => shotView(picture, `Target, found by ${target.grounder}`, target.screenshot, target)),
    step.after && shotView(picture, "After the step", step.after),
  ];
  return shots.some(Boolean) && h("div.shots", shots);
}

export async function runView(view) {
  refreshWithRuns(view, (ended) => ended === view.item);
  const run = await get(`runs/${encodeURIComponent(view.item)}`);
  const picture = pictures(run.id, view.signal);
  const steps = run.steps.map((step, index) => stepView(run, index, shotsView(picture, step)));
  return h(
    "div.page.stack.past-run",
    h("a.back", { href: "#/runs" }, "← All runs"),
    h(
      "section.card.padded.stack",
      h(
        "div.row",
        statusBadge(run),
        h("span.soft.grow", moment(run.started)),
        run.has_flow && h("button.small", { onclick: () => saveAsFlow(run) }, "Save as a flow"),
        againButtons(run),
      ),
      h("h1", runTitle(run)),
      outcomeView(run),
      h("p.soft", dotted(totals(run), run.desktop?.split(":")[0], run.model)),
      run.notes.map(noteView),
    ),
    steps.length && h("ol.card", { "aria-label": "Steps" }, steps),
  );
}
