// Pointing at the live picture: the control there is outlined, with the words that find it and no other.

import { aim } from "./aim.js";
import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { locate } from "./takeover.js";

const MOVES = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** Outlines one control at a time on the stage. */
export function outliner(stage, image) {
  const caption = h("code.caption", { role: "status", hidden: true });
  let outline;
  stage.append(caption);
  return (control) => {
    outline?.remove();
    caption.hidden = !control;
    if (!control) return;
    outline = aim([0, 0, image.naturalWidth, image.naturalHeight], control);
    outline.classList.add("pointed");
    image.after(outline);
    fill(caption, control.words ?? "No words tell this apart");
    caption.classList.toggle("low", control.y < image.naturalHeight / 2);
  };
}

/** Lasts until `signal` aborts. `choose` is called with the control that is clicked, or reached by keyboard. */
export function point(stage, image, signal, { outline, choose, leave }) {
  const on = (kind, listener) => stage.addEventListener(kind, listener, { signal });
  const controlAt = async ({ x, y }) => (await get(`page/control?x=${x}&y=${y}`)).control;
  let wanted, asking, place = -1;

  /** One request at a time, and always for the newest point. */
  async function hover(spot) {
    wanted = spot;
    if (asking) return;
    asking = true;
    for (let asked; asked !== wanted && !signal.aborted; ) {
      asked = wanted;
      const control = asked && (await controlAt(asked).catch(() => null));
      if (asked === wanted && !signal.aborted) outline(control);
    }
    asking = false;
  }

  async function pick(spot) {
    const control = await controlAt(spot).catch(() => null);
    if (signal.aborted) return;
    outline(control);
    if (control) choose(control);
  }

  async function move(by) {
    const { controls } = await get("page/controls");
    place = (Math.max(place, by > 0 ? -1 : 0) + by + controls.length) % controls.length;
    if (controls.length) hover(controls[place]);
  }

  on("pointermove", (event) => {
    const { point, inside } = locate(image, event);
    hover(inside ? point : null);
  });
  on("click", (event) => {
    const { point, inside } = locate(image, event);
    if (inside) pick(point);
  });
  on("keydown", (event) => {
    if (event.key in MOVES) move(MOVES[event.key]).catch(() => {});
    else if (event.key === "Enter" && wanted) pick(wanted);
    else if (event.key === "Escape") leave();
    else return;
    event.preventDefault();
  });
  Object.assign(stage, { tabIndex: 0, role: "application" });
  stage.ariaLabel = "The desktop. Arrow keys go through its controls, Enter chooses one, and Escape leaves.";
  stage.classList.add("pointing");
  stage.focus({ preventScroll: true });
  signal.addEventListener("abort", () => {
    for (const name of ["tabindex", "role", "aria-label"]) stage.removeAttribute(name);
    stage.classList.remove("pointing");
    outline(null);
  });
}
