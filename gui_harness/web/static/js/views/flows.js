import { get, post, remove } from "../api.js";
import { confirmBlanks, confirmLoss } from "../dialogs.js";
import { empty, form, h, reporting } from "../dom.js";
import { draft, openFlow, started } from "../draft.js";
import { count, dotted, moment } from "../format.js";
import { isFree, watch } from "../session.js";
import { variableFields } from "../variables.js";
import { worded } from "../wording.js";
import { sheetsView } from "./sheet.js";

const pathOf = (name) => `flows/${encodeURIComponent(name)}`;

function row(flow) {
  const asks = flow.variables.length && `asks for ${flow.variables.join(", ")}`;
  const about = !flow.error && h("p.soft.clipped", dotted(count(flow.steps, "step"), asks));
  return h(
    "li",
    h(
      "a",
      { href: `#/${pathOf(flow.name)}` },
      h("div.grow", h("p.title", flow.name), about),
      flow.error && h("span.badge.bad", "Unreadable"),
      h("span.figure", moment(flow.changed)),
    ),
  );
}

export async function flowsView() {
  const { flows } = await get("flows");
  const none = empty(
    "No flows yet",
    "A flow repeats a task with no model. Write one in the editor, or save a run that succeeded.",
    h("a.button", { href: "#/runs" }, "See the runs"),
  );
  return h("div.page.stack", h("h1", "Flows"), flows.length ? h("ul.list.card", flows.map(row)) : h("div.card", none));
}

/** The lines that hold pictures, which nobody can read, are cut short. */
function listing(text) {
  const lines = text.trimEnd().replace(/(?:^#pictures:.*\n?)+/gim, "#pictures: …\n").trimEnd().split("\n");
  const marked = (line) => line.split(/((?<!\$)\$\{[^{}]+\})/).map((part, odd) => (odd % 2 ? h("mark", part) : part));
  return h("pre", lines.map((line) => (/^\s*#/.test(line) ? h("div.comment", line) : h("div", marked(line || " ")))));
}

function replayForm(flow, signal) {
  const variables = variableFields();
  const dryRun = h("input", { type: "checkbox" });
  const strict = h("input", { type: "checkbox" });
  const replay = h("button.primary", "Replay");
  variables.show(flow.variables);
  watch(() => (replay.disabled = !isFree()), signal);
  async function submit() {
    if (!(await confirmBlanks(variables.values()))) return;
    const switches = { dry_run: dryRun.checked, strict: strict.checked || null };
    const begun = await post(`${pathOf(flow.name)}/replay`, { variables: variables.values(), ...switches });
    // So that the editor can go on from a step that fails.
    Object.assign(draft.values, variables.values());
    started(begun);
    location.hash = "#/";
  }
  return form("form.card.padded.stack", submit, (fault) => [
    h("h2", "Variables"),
    flow.variables.length ? variables.node : h("p.soft", "This flow asks for none."),
    h("div.row", h("label.choice", dryRun, "Dry run"), h("label.choice.grow", strict, "Strict"), replay),
    fault,
  ]);
}

export async function flowView({ item, signal }) {
  const flow = await get(pathOf(item));
  const onclick = () =>
    confirmLoss("Delete this flow?", `The file of “${flow.name}” is deleted for good.`, "Delete", async () => {
      await remove(pathOf(flow.name));
      location.hash = "#/flows";
    });
  return h(
    "div.page.stack",
    h("a.back", { href: "#/flows" }, "← All flows"),
    h("div.row", h("h1.grow", flow.name), h("button", { onclick: reporting(() => openFlow(flow.name)) }, "Edit"), h("button", { onclick }, "Delete")),
    h(
      "div.flow",
      h("section.card.padded.stack", listing(flow.text), h("p.soft", flow.file)),
      flow.error ? h("p.note.bad", worded(flow.error)) : h("div.stack", replayForm(flow, signal), await sheetsView(flow.name)),
    ),
  );
}
