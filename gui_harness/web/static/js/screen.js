// The desktop as it is now, with the run's target drawn on it.

import { aim } from "./aim.js";
import { pause, post, request } from "./api.js";
import { fill, h } from "./dom.js";
import { editor } from "./draft.js";
import { fixing } from "./fixing.js";
import { outliner, point } from "./pointing.js";
import { recorder } from "./recording.js";
import { isFree, isRunning, session, watch } from "./session.js";
import { resetDesktop } from "./shell.js";
import { takeOver } from "./takeover.js";

// Milliseconds between looks: while something is going on, at rest, and after a failure.
const BRISK = 80;
const CALM = 400;
const RETRY = 1000;
const HINT = "Click a control to see the steps that fit it. Nothing is sent to the desktop.";
// What the server leaves open in a step that it offers.
const BLANK = /(?<=")TEXT(?="(?: into | from |$))|(?<= as )NAME$/;
// What the pointer can do over the picture, with the words of the button that starts and ends it.
const MODES = { point: ["Point", "Stop pointing"], record: ["Record", "Stop recording"], take: ["Take over", "Hand back"] };

/** The target to draw, and whether it is past: it then fades, since the screen has moved on. */
function currentTarget() {
  const asked = isRunning() && session.state.approval?.location;
  if (asked) return [asked, false];
  const last = session.run?.steps.at(-1);
  const aimed = session.run?.steps.findLast((step) => step.targets.length);
  return [aimed?.targets.at(-1), aimed !== last || !["unfinished", "planned"].includes(last?.outcome)];
}

/** An empty desktop is all of one colour, and would look like a fault. */
function isBlank(image) {
  const [width, height] = [256, 160];
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  canvas.imageSmoothingQuality = "medium";
  canvas.drawImage(image, 0, 0, width, height);
  const pixels = new Uint32Array(canvas.getImageData(0, 0, width, height).data.buffer);
  return pixels.every((pixel) => pixel === pixels[0]);
}

function badges({ desktop, model, secrets, yes, strict }) {
  return [
    h("span.badge.plain", desktop),
    h("span.badge.plain.clipped", model ?? "no model"),
    secrets.length && h("span.badge.plain", { title: secrets.join(", ") }, "secrets hidden"),
    strict && h("span.badge.plain", { title: "The server was started so that every run is strict." }, "strict"),
    yes && h("span.badge.warn", { title: "The server was started so that no step waits for approval." }, "never asks"),
  ];
}

export function screen(signal) {
  const image = h("img", { alt: "The desktop", draggable: "false", hidden: true });
  const veil = h("div.empty", h("p", "Looking at the desktop…"));
  const stage = h("div.stage", image, veil);
  const about = h("div.row.grow");
  const offered = h("section.stack.offered", { "aria-label": "Steps for this control", hidden: true });
  const outline = outliner(stage, image);
  const buttons = Object.fromEntries(
    Object.keys(MODES).map((name) => [name, h("button.small", { onclick: () => enter(mode === name ? null : name) })]),
  );
  const reset = h("button.small", { onclick: resetDesktop, title: "Close all programs, and start afresh" }, "Reset");
  let mode, control, overlay, drawn, dismissed, described, blank;

  /** In `point`, a control that is chosen goes to `choose`. */
  function enter(next, choose = offerSteps) {
    control?.abort();
    [mode, control] = [next, next && new AbortController()];
    offered.hidden = next !== "point" || choose !== offerSteps;
    fill(offered, h("p.soft", HINT));
    const deliver = next === "record" ? recorder() : (actions) => post("input", { actions });
    if (next === "point") point(stage, image, control.signal, { outline, choose, leave });
    else if (next) takeOver(stage, image, control.signal, { deliver, handBack: leave });
    for (const [name, button] of Object.entries(buttons)) {
      button.textContent = MODES[name][Number(name === mode)];
      button.classList.toggle("primary", name === mode);
    }
    if (next) dismissed = drawn;
    drawTarget();
  }

  function leave() {
    const button = buttons[mode];
    enter(null);
    button.focus();
  }

  function offerSteps({ words, steps }) {
    function add(step) {
      editor.add(step, BLANK);
      fill(offered, h("p.soft", HINT));
      (editor.ace.selection.isEmpty() ? stage : editor.ace).focus();
    }
    const button = (step) => h("button.small.mono", { onclick: () => add(step) }, step);
    const title = words ? `Add a step below line ${editor.line}` : "No words tell this control apart. Try its label.";
    fill(offered, h("h2", title), h("div.row", steps.map(button)));
    offered.querySelector("button")?.focus();
  }

  const pointAt = (choose) => enter("point", (chosen) => (enter(null), choose(chosen)));

  function drawTarget() {
    const [target, past] = currentTarget();
    if (target !== drawn && image.naturalWidth) {
      overlay?.remove();
      overlay = target && aim([0, 0, image.naturalWidth, image.naturalHeight], target);
      drawn = target;
      if (overlay && (isRunning() || !past)) image.after(overlay);
      // Laid out once as present, so that it fades instead of never showing.
      overlay?.getBoundingClientRect();
    }
    overlay?.classList.toggle("past", past || target === dismissed);
  }

  function cover(title, text) {
    if (veil.textContent !== title + text) fill(veil, h("h2", title), h("p", text));
    veil.hidden = false;
  }

  async function look(tag) {
    const response = await request("screen", { headers: tag && { "If-None-Match": tag }, signal });
    if (response.ok) {
      const before = image.src;
      image.src = URL.createObjectURL(await response.blob());
      await image.decode().finally(() => URL.revokeObjectURL(before));
      stage.style.setProperty("--shape", image.naturalWidth / image.naturalHeight);
      image.hidden = false;
      blank = isBlank(image);
      drawTarget();
    }
    if (blank) cover("The screen is empty", "Programs show here when a task opens them.");
    else veil.hidden = true;
    return response.headers.get("ETag");
  }

  async function keepLooking() {
    let tag;
    while (!signal.aborted) {
      try {
        if (!document.hidden) tag = await look(tag);
        await pause((mode && mode !== "point") || isRunning() ? BRISK : CALM);
      } catch (error) {
        cover("No live picture", error.message);
        await pause(RETRY);
      }
    }
    URL.revokeObjectURL(image.src);
  }

  enter(null);
  watch(() => {
    const { state } = session;
    if (state !== described) fill(about, state && badges((described = state)));
    for (const button of [buttons.take, buttons.record, reset]) button.hidden = !state?.can_take_over;
    for (const button of [...Object.values(buttons), reset]) button.disabled = !isFree();
    if (mode && !isFree()) enter(null);
    drawTarget();
  }, signal);
  signal.addEventListener("abort", () => control?.abort());
  keepLooking();
  const header = h("header.row", h("h2", "Screen"), about, h("div.row.tools", Object.values(buttons), reset));
  return h("section.screen.card.panel", header, stage, h("footer.stack", offered, fixing({ outline, pointAt }, signal)));
}
