// What to do about a failed step that is in the editor: choose the right control for it, and go on from there.

import { post } from "./api.js";
import { fill, h, reporting } from "./dom.js";
import { draft, editor, hasValuesOf, indexOf, parsed, retarget, run } from "./draft.js";
import { isFree, session, watch } from "./session.js";

const OF_THE_TARGET = ["not_found", "ambiguous"];

/** `pointAt` lets the user choose any control on the screen, and calls back with it. */
export function fixing({ outline, pointAt }, signal) {
  const node = h("section.fixing.stack", { "aria-label": "The failed step", hidden: true });
  // The step as it is now written, once it has been given another target.
  let rewritten, shown;

  function choices(index, which) {
    const choose = reporting(async ({ words }) => {
      if (!words) throw new Error("No words tell that control apart. Point at its label, or at another.");
      const failed = session.run;
      await retarget(index, which, words);
      rewritten = { run: failed, line: parsed.steps[index].line, step: parsed.steps[index].text };
      draw();
      node.querySelector(".primary")?.focus();
    });
    const match = (control) => {
      const [show, hide] = [() => outline(control), () => outline(null)];
      const listeners = { onpointerenter: show, onfocus: show, onpointerleave: hide, onblur: hide };
      return h("button.small.mono", { onclick: () => choose(control), ...listeners }, control.words);
    };
    const list = h("div.row", { role: "group", "aria-label": "Near matches" }, h("span.soft", "Looking for near matches…"));
    const variables = { ...draft.values, ...session.run.values };
    post("page/near", { target: parsed.steps[index].targets[which], variables }).then(
      ({ controls }) => fill(list, controls.length ? controls.map(match) : h("span.soft", "Nothing in view is like it.")),
      () => fill(list),
    );
    return [list, h("button.small", { onclick: () => pointAt(choose) }, "Point at it")];
  }

  function draw() {
    const failed = isFree() && session.run?.status === "failed" && session.run.steps.at(-1);
    const fixed = failed && rewritten?.run === session.run;
    const index = failed?.outcome === "failed" ? indexOf(fixed ? rewritten : failed) : -1;
    const now = index < 0 ? null : `${session.run.id} ${index} ${fixed} ${hasValuesOf(session.run)}`;
    if (now === shown) return;
    shown = now;
    outline(null);
    node.hidden = !now;
    if (!now) return;
    const { line, text, targets } = parsed.steps[index];
    const lost = !fixed && OF_THE_TARGET.includes(session.run.reason) && targets.length > 0;
    const onclick = reporting(() => run({ step: index }));
    if (!editor.ace.isFocused()) editor.goTo(line);
    const [matches, other] = lost ? choices(index, Math.min(failed.targets.length, targets.length - 1)) : [];
    const goOn = hasValuesOf(session.run)
      ? h(fixed ? "button.small.primary" : "button.small", { onclick }, `Go on from line ${line}`)
      : h("span.soft", "This run had values of its own, so go on where it was started.");
    const heading = fixed ? `Line ${line} now reads` : `Line ${line} failed${lost ? ". Which control did you mean?" : ""}`;
    fill(node, h("div.row", h("h2.grow", heading), other, goOn), fixed && h("code", text), matches);
  }

  watch(draw, signal);
  return node;
}
