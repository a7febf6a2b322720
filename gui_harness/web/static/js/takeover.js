// Turns the mouse and keyboard over the live picture into input for the desktop.

import { h } from "./dom.js";
import { outbox } from "./outbox.js";

const BUTTONS = ["left", "middle", "right"];
const NAMED_KEY = /^(Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow\w+|F\d+)$/;
// The desktop takes a double click as one action, so a click waits this long for a second.
const DOUBLE_CLICK = 250;
const DRAG_FROM = 6;
const HOVER_AFTER = 80;
const WHEEL_NOTCH = 100;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** A Mac's Command key does what Ctrl does on the desktop. */
function modifiers(event) {
  const held = [(event.ctrlKey || event.metaKey) && "ctrl", event.altKey && "alt", event.shiftKey && "shift"];
  return held.filter(Boolean);
}

/** The desktop's pixel under the pointer. The picture is centred in its element, and may leave margins. */
export function locate(image, event) {
  const { naturalWidth: width, naturalHeight: height } = image;
  const box = image.getBoundingClientRect();
  const scale = Math.min(box.width / width, box.height / height);
  const x = Math.floor((event.clientX - box.x - box.width / 2) / scale + width / 2);
  const y = Math.floor((event.clientY - box.y - box.height / 2) / scale + height / 2);
  const point = { x: clamp(x, 0, width - 1), y: clamp(y, 0, height - 1) };
  return { point, inside: point.x === x && point.y === y };
}

const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) >= DRAG_FROM;

/** Holds a click back until it is known to be single, and keeps all input in order. */
function clickJoiner(send) {
  let held, timer;
  function flush() {
    clearTimeout(timer);
    if (held) send(held);
    held = null;
  }
  return (action) => {
    if (action.do === "hover" && held) return;
    if (action.do === "click" && held?.button === action.button && held.count < 3 && !apart(held, action)) {
      held.count++;
      clearTimeout(timer);
    } else {
      flush();
      if (action.do !== "click") return send(action);
      held = action;
    }
    timer = setTimeout(flush, DOUBLE_CLICK);
  };
}

function forwardPointer(on, image, send) {
  let pressed;
  let hovered = 0;
  const turned = { right: 0, down: 0 };
  on("contextmenu", (event) => event.preventDefault());
  on("pointerdown", (event) => {
    const { point, inside } = locate(image, event);
    pressed = inside && BUTTONS[event.button] ? point : null;
    event.currentTarget.setPointerCapture(event.pointerId);
  });
  on("pointercancel", () => (pressed = null));
  on("pointerup", (event) => {
    const { point } = locate(image, event);
    const button = BUTTONS[event.button];
    if (!pressed) return;
    if (button === "left" && apart(pressed, point)) send({ do: "drag", ...pressed, to_x: point.x, to_y: point.y });
    else send({ do: "click", ...pressed, button, count: 1, modifiers: modifiers(event) });
    pressed = null;
  });
  on("pointermove", (event) => {
    const { point, inside } = locate(image, event);
    clearTimeout(hovered);
    if (inside) hovered = setTimeout(() => pressed || send({ do: "hover", ...point }), HOVER_AFTER);
  });
  on("wheel", (event) => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? WHEEL_NOTCH : 3;
    const notches = {};
    for (const [way, delta] of [["right", event.deltaX], ["down", event.deltaY]]) {
      turned[way] += delta / unit;
      notches[way] = clamp(Math.trunc(turned[way]), -50, 50);
      turned[way] %= 1;
    }
    const { point, inside } = locate(image, event);
    if (inside && (notches.right || notches.down)) send({ do: "scroll", ...point, ...notches });
  });
}

/** Text comes through a hidden field, so that dead keys, input methods and phones' keyboards work. */
function keyCatcher(send, handBack) {
  function takeText(event) {
    if (event.isComposing || !keys.value) return;
    send({ do: "type", text: keys.value });
    keys.value = "";
  }
  function onkeydown(event) {
    if (event.isComposing) return;
    const command = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (!NAMED_KEY.test(event.key) && !(command && event.key.length === 1)) return;
    event.preventDefault();
    if (event.key === "Escape" && event.shiftKey) return handBack();
    const key = { " ": "space", "+": "plus", "-": "minus" }[event.key] ?? event.key.toLowerCase();
    send({ do: "press", keys: [...modifiers(event), key].join("+") });
  }
  const keys = h("textarea.keys", {
    "aria-label": "The desktop's keyboard. Shift+Escape hands it back.",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
    onkeydown,
    oninput: takeText,
    oncompositionend: takeText,
  });
  return keys;
}

/** Lasts until `signal` aborts. */
export function takeOver(stage, image, signal, { deliver, handBack }) {
  const joined = clickJoiner(outbox(deliver));
  const send = (action) => signal.aborted || joined(action);
  const on = (kind, listener) => stage.addEventListener(kind, listener, { signal, passive: false });
  const keys = keyCatcher(send, handBack);
  forwardPointer(on, image, send);
  on("mousedown", (event) => {
    event.preventDefault();
    keys.focus({ preventScroll: true });
  });
  const holder = h("p.caption.keyboard", { role: "status" });
  function showHolder() {
    const ours = document.activeElement === keys && document.hasFocus();
    holder.classList.toggle("away", !ours);
    holder.textContent = ours ? "The desktop has the keyboard. Shift+Esc hands it back." : "This page has the keyboard. Click the desktop to type there.";
  }
  for (const kind of ["focus", "blur"]) keys.addEventListener(kind, showHolder);
  stage.append(keys, holder);
  stage.classList.add("taken");
  keys.focus({ preventScroll: true });
  signal.addEventListener("abort", () => {
    keys.remove();
    holder.remove();
    stage.classList.remove("taken");
  });
}
