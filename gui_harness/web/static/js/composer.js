// The editor, with the fields and buttons that run and save what is in it.

import { get } from "./api.js";
import { askToReplace, nameFlow } from "./dialogs.js";
import { field, fill, form, h, reporting, toast } from "./dom.js";
import { check, draft, edited, editor, indexOf, isUnsaved, load, open, parsed, run, save, store } from "./draft.js";
import { withCode } from "./format.js";
import { isFree, session, watch } from "./session.js";
import { variableFields } from "./variables.js";
import { worded } from "./wording.js";

function placeholder({ model, desktop }) {
  if (model) return "Give a task, in your own words or as steps.";
  const start = desktop === "browser" ? 'go to "https://example.com"' : "open mousepad";
  return `Write a step on each line, as in:\n${start}\ntype "Hello, \${name}"\n\nOr press Point, and click a control.`;
}

function referenceView(forms) {
  function add(usage) {
    editor.addForm(usage);
    editor.ace.focus();
  }
  const entry = ({ usage, help }) =>
    h("li", h("button", { type: "button", onclick: () => add(usage) }, h("code", usage), h("span.soft", help)));
  return forms.map(entry);
}

async function saveFlow() {
  if (!draft.flow) return nameFlow(save);
  const { name, revision } = draft.flow;
  try {
    await save(name, revision);
    toast(`Saved the flow “${name}”.`);
  } catch (error) {
    if (error.reason !== "exists") throw error;
    const theirs = await get(`flows/${encodeURIComponent(name)}`);
    askToReplace(theirs, { keepMine: () => save(name, theirs.revision), takeTheirs: () => load(theirs.text, theirs) });
  }
}

/** A button that shows and hides `panel`. */
function folding(panel, label) {
  const button = h("button.small", { type: "button", "aria-controls": panel.id, onclick: () => show(panel.hidden) });
  function show(shown) {
    panel.hidden = !shown;
    button.ariaExpanded = shown;
    relabel();
  }
  function relabel() {
    const words = label(!panel.hidden);
    if (button.textContent !== words) button.textContent = words;
  }
  show(false);
  watch(relabel);
  // A browser cannot point to a faulty field that is folded away.
  panel.addEventListener("invalid", () => show(true), true);
  return button;
}

/** An input for one of the run's options, which is left out while it is empty or off. */
function option(name, attributes) {
  const input = h("input", attributes);
  const isSwitch = input.type === "checkbox";
  input[isSwitch ? "checked" : "value"] = draft.options[name] ?? "";
  input.addEventListener("input", () => {
    if (isSwitch ? input.checked : input.value) draft.options[name] = isSwitch || input.valueAsNumber;
    else delete draft.options[name];
    store();
  });
  return input;
}

function optionsView() {
  const checks = h("textarea.mono", { rows: 1, spellcheck: "false", placeholder: 'the file "note.txt" to exist' });
  checks.addEventListener("input", () => {
    draft.checks = checks.value;
    edited();
  });
  const limit = (label, name, min, step) => field(label, option(name, { type: "number", min, step, placeholder: "default" }));
  const toggle = (label, name) => h("label.choice", option(name, { type: "checkbox" }), label);
  const modelLimits = [limit("Step limit", "max_steps", 1, 1), limit("Cost limit in dollars", "max_cost", 0, "any")];
  const node = h(
    "div.stack",
    { id: "options" },
    toggle("Strict: succeed only when all is proved", "strict"),
    toggle("Dry run: only show the next action", "dry_run"),
    field("Checks for the end, one a line", checks),
    h("div.fields", limit("Time limit in seconds", "max_seconds", 0, "any"), modelLimits),
  );
  // What is folded away still applies, so the button says that there is some.
  const button = folding(node, (shown) => {
    const set = Object.keys(draft.options).length + Boolean(draft.checks.trim());
    return set && !shown ? `Options (${set})` : "Options";
  });
  watch(() => {
    for (const label of modelLimits) label.hidden = !session.state?.model;
    if (checks.value !== draft.checks) checks.value = draft.checks;
  });
  return { node, button };
}

export function composer() {
  const options = optionsView();
  const variables = variableFields(draft.values, store);
  const reference = h("ul.reference", { id: "reference", "aria-label": "Step reference" });
  const title = h("h2.clipped");
  const unsaved = h("span.soft.grow");
  const verdict = h("p.note", { role: "status" });
  const small = (label, onclick, keys) => h("button.small", { type: "button", onclick, title: keys }, label);
  const part = (label, value, keys) => h("button.small", { value, title: keys }, label);
  const buttons = {
    all: h("button.primary", { title: "Ctrl+Enter" }, "Run"),
    alone: part("Run step", "alone", "Run the step at the caret (Alt+Enter)"),
    onward: part("Run from here", "onward", "Run on from the caret's line (Ctrl+Shift+Enter)"),
  };

  async function submit({ value }) {
    await check();
    // The first step of the caret's line. A quotation may have begun on an earlier one.
    const line = parsed.steps.findLast((step) => step.line <= editor.line && editor.line <= step.last_line)?.line;
    const step = parsed.steps.findIndex((each) => (line ? each.line === line : each.line > editor.line));
    if (value && (step < 0 || (value === "alone" && !line))) {
      throw new Error(parsed.error?.message ?? "Put the caret on a step first.");
    }
    await run(value ? { step, alone: value === "alone" } : null);
    document.querySelector(".screen")?.scrollIntoView({ block: "nearest" });
  }

  const node = form("form.composer.card.panel", submit, (fault) => [
    h(
      "header.row",
      title,
      unsaved,
      folding(reference, () => "Reference"),
      small("New", reporting(() => open(""))),
      small("Save", reporting(saveFlow), "Save as a flow (Ctrl+S)"),
    ),
    h("div.writing", editor.node, reference),
    h("div.stack.inputs", verdict, variables.node, options.node, fault),
    h("div.row.controls", options.button, h("span.grow"), buttons.alone, buttons.onward, buttons.all),
  ]);
  node.addEventListener("keydown", shortcuts(buttons), true);
  editor.ace.on("change", () => fill(node.querySelector(".note.bad[role=alert]")));

  let taught = false;
  watch(() => {
    if (session.link === "online" && !taught) {
      taught = true;
      get("page/steps").then(({ forms }) => (editor.teach(forms), fill(reference, referenceView(forms))), () => (taught = false));
      edited();
    }
    const { error, for_model } = parsed;
    const [tone, words] = error ? ["bad", `${error.line ? `Line ${error.line}: ` : ""}${worded(error.message)}`] : ["plain", ""];
    fill(verdict, for_model ? "These are not explicit steps, so the model will plan the task." : withCode(words)).className = `note ${tone}`;
    fill(title, draft.flow?.name ?? "Task");
    fill(unsaved, draft.flow && isUnsaved() && "not saved");
    variables.show(parsed.variables);
    for (const button of Object.values(buttons)) button.disabled = !isFree();
    editor.ace.setOption("placeholder", placeholder(session.state ?? {}));
    const last = session.run?.steps.at(-1);
    const line = parsed.steps[indexOf(last)]?.line;
    editor.mark("running-line", session.run?.status === "running" && line);
    editor.mark("failed-line", last?.outcome === "failed" && line);
  });
  return node;
}

function shortcuts(buttons) {
  return (event) => {
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Enter" && command) buttons[event.shiftKey ? "onward" : "all"].click();
    else if (event.key === "Enter" && event.altKey) buttons.alone.click();
    else if (event.key === "s" && command) reporting(saveFlow)();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
}
