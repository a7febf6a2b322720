// Elements are only ever built from nodes and text, so nothing from a screen or a model can become markup.

function dressed(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replace an element's children. Lists are flattened, and what is false or empty is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** `h("p.soft", {title}, "text")`. The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return dressed(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, rest);
}

export function svg(tag, attributes, ...children) {
  return dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function field(label, control) {
  return h("label.field", h("span", label), control);
}

export function empty(title, text, ...more) {
  return h("div.empty", h("h2", title), h("p", text), more);
}

export function toast(message) {
  const node = h("p", message);
  document.getElementById("toasts").append(node);
  setTimeout(() => node.remove(), 3000 + 30 * Math.min(message.length, 300));
}

/** A listener that shows why its work failed. */
export function reporting(work) {
  return (...given) => work(...given).catch((error) => toast(error.message));
}

/** A form whose `submit` runs once at a time, with the button that was pressed, and whose failure shows in `fault`. */
export function form(selector, submit, build) {
  const fault = h("p.note.bad", { role: "alert" });
  let pending = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (pending) return;
    pending = true;
    fault.textContent = "";
    try {
      await submit(event.submitter ?? {});
    } catch (error) {
      fault.textContent = error.message;
      fault.scrollIntoView({ block: "nearest" });
    }
    pending = false;
  }
  return h(selector, { onsubmit }, build(fault));
}
