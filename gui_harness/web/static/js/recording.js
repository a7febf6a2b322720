// Writes what is done on a taken-over desktop into the editor, as steps.

import { post } from "./api.js";
import { draft, editor } from "./draft.js";

const typing = (text) => `type "${text.replaceAll("${", () => "$${").replaceAll('"', '""')}"`;

/** Gives a function that sends actions to the desktop, and records them. */
export function recorder() {
  // The last `type` step, which further keys extend for as long as nothing else has changed the text.
  let typed = null;

  function retype(text) {
    const { row, column } = editor.ace.selection.getRange().end;
    const end = editor.ace.session.doc.positionToIndex({ row, column });
    editor.replace(end - typing(typed.text).length, end, typing(text));
    typed = { text, after: draft.text, line: editor.line, column: editor.ace.getCursorPosition().column };
  }

  function write({ step, text, secret }) {
    const { column } = editor.ace.getCursorPosition();
    const goesOn = typed?.after === draft.text && typed.line === editor.line && typed.column === column;
    const hidden = `type "\${${secret ?? "password"}}"`;
    // What is typed into a password field never reaches the page's text, so its corrections mean nothing there.
    if ((secret || step === "press backspace") && editor.ace.session.getLine(editor.line - 1).trim() === hidden) return;
    if (text && goesOn) return retype(typed.text + text);
    if (step === "press backspace" && goesOn && typed.text) return retype([...typed.text].slice(0, -1).join(""));
    editor.add(text ? typing("") : (step ?? hidden));
    typed = text ? { text: "" } : null;
    if (text) retype(text);
  }

  return async (actions) => (await post("page/record", { actions })).recorded.forEach(write);
}
