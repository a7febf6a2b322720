import { get, post } from "./api.js";
import { field, form, h, toast } from "./dom.js";

/** `build` is given a function that closes the dialog. It resolves to what that was called with, if anything. */
export function openDialog(selector, label, build) {
  return new Promise((resolve) => {
    const dialog = h(selector, { "aria-label": label, onclose: () => close() });
    function close(result) {
      dialog.close();
      dialog.remove();
      resolve(result);
    }
    dialog.append(build(close));
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** Resolves to whether `submit` was done. The dialog stays open, with the reason, when that fails. */
async function ask(title, content, buttons, submit) {
  const build = (close) =>
    form(
      "form.stack",
      (button) => submit(button).then(() => close(true)),
      (fault) => [
        h("h2", title),
        content,
        fault,
        // Cancel comes first, and so has the keyboard where there is no field.
        h("div.row", h("button", { type: "button", onclick: () => close() }, "Cancel"), buttons),
      ],
    );
  return Boolean(await openDialog("dialog.card", title, build));
}

export function confirmLoss(title, text, verb, submit = async () => {}) {
  return ask(title, h("p", text), h("button.danger", verb), submit);
}

/** Resolves to whether to run with these values. */
export async function confirmBlanks(values) {
  const blank = Object.keys(values).filter((name) => !values[name].trim());
  const title = `${blank.map((name) => `\${${name}}`).join(", ")} ${blank.length > 1 ? "are" : "is"} blank`;
  const text = "A blank value is used as it is, which may empty a field or a file.";
  return !blank.length || confirmLoss(title, text, "Run with it blank");
}

/** `save` takes a name and, to replace the flow that has it, that flow's revision. */
export function nameFlow(save) {
  // Enter presses the first button that submits, which is always Save.
  const replace = h("button.danger", { value: "replace", hidden: true }, "Replace");
  const name = h("input", { required: true, maxlength: 60, autocomplete: "off", oninput: () => (replace.hidden = true) });
  const content = [h("p.soft", "A flow repeats these steps with no model."), field("Name", name)];
  let taken;
  return ask("Save as a flow", content, [h("button.primary", "Save"), replace], async (button) => {
    const chosen = name.value.trim();
    try {
      await save(chosen, button === replace ? taken.revision : undefined);
      toast(`Saved the flow “${chosen}”.`);
    } catch (error) {
      if (error.reason === "exists") taken = await get(`flows/${encodeURIComponent(chosen)}`);
      replace.hidden = error.reason !== "exists";
      throw error;
    }
  });
}

export function saveAsFlow(run) {
  nameFlow(async (name, revision) => {
    await post("flows", { name, run: run.id, replace: Boolean(revision) });
    location.hash = `#/flows/${encodeURIComponent(name)}`;
  });
}

/** For a flow that another tab or program has changed since it was opened. */
export function askToReplace(theirs, { keepMine, takeTheirs }) {
  const content = [h("p", "It now reads:"), h("pre.theirs", { tabindex: 0 }, theirs.text.replace(/^#pictures:.*\n?/gim, ""))];
  const buttons = [h("button", "Discard mine"), h("button.danger", { value: "mine" }, "Replace it with mine")];
  ask(`“${theirs.name}” was changed elsewhere`, content, buttons, ({ value }) => (value ? keepMine() : takeTheirs()));
}
