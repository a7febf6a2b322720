// The buttons that bring a run's task or flow back into the editor.

import { h, reporting, toast } from "./dom.js";
import { hasValuesOf, open, openFlow, run } from "./draft.js";

export function againButtons(past) {
  if (past.planner === "flow" ? !past.flow : !past.task) return null;
  const edit = () => (past.flow ? openFlow(past.flow) : open(past.task));
  async function again() {
    if (!(await edit())) return;
    if (hasValuesOf(past)) await run();
    else toast("Check the values of the variables, then press Run.");
  }
  return [
    past.reason !== "dry_run" && h("button.small", { onclick: reporting(again) }, "Run again"),
    h("button.small", { onclick: reporting(edit) }, "Edit"),
  ];
}
