import { field, fill, h } from "./dom.js";

/** A field for each variable, which keeps its value in `values`, also while the variable is not shown. */
export function variableFields(values = {}, onchange = () => {}) {
  const node = h("div.fields", { role: "group", "aria-label": "Variables" });
  const valueOf = (name) => (Object.hasOwn(values, name) ? values[name] : "");
  let shown = [];

  // Not an input, which would drop the line breaks of what is pasted.
  function input(name) {
    const area = h("textarea.value", { rows: 1, autocomplete: "off", spellcheck: "false", placeholder: "empty" });
    area.addEventListener("input", () => {
      values[name] = area.value;
      onchange();
    });
    area.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      area.form.querySelector("button.primary").click();
    });
    return area;
  }

  return {
    node,
    show(names) {
      if (JSON.stringify(names) !== JSON.stringify(shown)) fill(node, names.map((name) => field(name, input(name))));
      shown = names;
      node.querySelectorAll("textarea").forEach((area, index) => {
        if (area.value !== valueOf(names[index])) area.value = valueOf(names[index]);
      });
    },
    values: () => Object.fromEntries(shown.map((name) => [name, valueOf(name)])),
  };
}
