// The Ace editor, set up for the step language.

import { get } from "./api.js";
import { h } from "./dom.js";

// Ace empties an element by way of innerHTML. No other markup is let through.
globalThis.trustedTypes?.createPolicy("default", { createHTML: (markup) => (markup === "" ? "" : null) });
ace.config.set("useStrictCSP", true);
const { Range } = ace.require("ace/range");

// Tab moves on, as in any field. The others would load more of Ace, or hide the browser's own.
const UNBOUND = "indent outdent find replace findnext findprevious gotoline showSettingsMenu openCommandPalette";
const VARIABLE = { token: "variable", regex: /\$\{[^{}]*\}/ };
const LITERAL = { token: "string", regex: /\$\$\{|""/ };

function mode(forms) {
  // The longest first, so that `go to` is taken whole.
  const openings = forms.flatMap(({ usage }) => [/^[a-z-]+(?: [a-z-]+\b)*/, /^[a-z-]+/].map((part) => usage.match(part)?.[0]));
  const words = [...new Set(openings)].filter(Boolean).sort((one, other) => other.length - one.length);
  const { Mode } = ace.require("ace/mode/text");
  const { TextHighlightRules } = ace.require("ace/mode/text_highlight_rules");
  const verb = `(^\\s*|[;,]\\s*|\\b(?:and|then|irreversibly) )(${words.join("|") || "(?!)"})(?![\\w-])`;
  class Rules extends TextHighlightRules {
    $rules = {
      start: [
        { token: "comment", regex: /^\s*#.*$/ },
        { token: ["text", "keyword"], regex: verb, caseInsensitive: true },
        { token: "string", regex: /["“]/, next: "quoted" },
        VARIABLE,
      ],
      quoted: [LITERAL, VARIABLE, { token: "string", regex: /["”]/, next: "start" }, { defaultToken: "string" }],
    };
  }
  return Object.assign(new Mode(), {
    HighlightRules: Rules,
    lineCommentStart: "#",
    getNextLineIndent: (_state, line, tab) => line.match(/^\s*/)[0] + (line.trimEnd().endsWith(":") ? tab : ""),
  });
}

/** A form's usage as a snippet: its optional parts go, and each argument in capitals is a place to fill. */
function snippet(usage) {
  let places = 0;
  const required = usage.replace(/ ?\[[^\]]*\]/g, "").replaceAll("$", "\\$");
  return required.replace(/\b[A-Z]+\b|\b\w+(?:\/\w+)+/g, (argument) => `\${${++places}:${argument.split("/")[0]}}`);
}

/** Verbs at the start of a step. After it, the labels on the screen and the names that `variables` gives. */
function completer(forms, variables) {
  async function suggestions(before, prefix) {
    const begins = (words) => words.toLowerCase().startsWith(prefix.toLowerCase());
    if (/^\s*#/.test(before)) return [];
    if (/\$\{\w*$/.test(before)) return variables().map((name) => ({ caption: name, value: `${name}}`, meta: "variable" }));
    const quoted = before.split('"').length % 2 === 0;
    if (!quoted && /(^|;)\s*[\w-]*$/.test(before)) {
      const fitting = forms.filter(({ usage }) => begins(usage));
      return fitting.map(({ usage, help }) => ({ caption: usage, snippet: snippet(usage), docText: help }));
    }
    const { controls } = await get("page/controls").catch(() => ({ controls: [] }));
    const named = new Map(controls.filter((each) => each.label?.split(/[" ]/).some(begins)).map((each) => [each.label, each.role]));
    return [...named].map(([label, role]) => {
      const inner = label.slice(1, -1);
      return { caption: inner, value: quoted ? inner : label, meta: role };
    });
  }
  return {
    identifierRegexps: [/[\p{L}\p{N}_-]/u],
    getCompletions(_editor, session, { row, column }, prefix, done) {
      suggestions(session.getLine(row).slice(0, column), prefix).then((found) => done(null, found));
    },
  };
}

export class Editor {
  node = h("div.editor");
  #marked = new Map();

  constructor({ label, onchange, variables }) {
    this.variables = variables;
    this.ace = ace.edit(this.node, {
      theme: { cssClass: "ace-steps" },
      textInputAriaLabel: label,
      useWorker: false,
      wrap: true,
      tabSize: 2,
      showPrintMargin: false,
      showFoldWidgets: false,
      enableMultiselect: false,
      enableMobileMenu: false,
      behavioursEnabled: false,
      newLineMode: "unix",
      scrollPastEnd: 0,
    });
    this.ace.commands.removeCommands(Object.fromEntries(UNBOUND.split(" ").map((name) => [name, name])));
    this.ace.renderer.setScrollMargin(8, 8);
    this.ace.textInput.getElement().ariaLabel = label;
    this.ace.renderer.on("resize", () => this.ace.renderer.scrollCursorIntoView());
    this.ace.on("change", onchange);
  }

  /** Highlight and complete these forms of steps. */
  teach(forms) {
    this.ace.session.setMode(mode(forms));
    const completers = [completer(forms, this.variables)];
    this.ace.setOptions({ enableBasicAutocompletion: completers, enableLiveAutocompletion: completers, liveAutocompletionThreshold: 3 });
    // Enter ends a line, unless a suggestion was moved to.
    Object.assign(ace.require("ace/autocomplete").Autocomplete.for(this.ace), { autoSelect: false });
    this.ace.commands.on("afterExec", ({ args }) => {
      this.ace.completer.autoSelect = false;
      // Tab goes through a form's arguments only until its line is ended.
      if (args === "\n") this.ace.tabstopManager?.detach();
    });
  }

  get text() {
    return this.ace.getValue();
  }

  set text(value) {
    this.ace.session.setValue(value);
    this.ace.navigateFileEnd();
  }

  get line() {
    return this.ace.getCursorPosition().row + 1;
  }

  goTo(line) {
    this.ace.gotoLine(line, Infinity, false);
  }

  /** Add a step below the caret's line. The first `blank` in it is left selected, to be typed over. */
  add(step, blank) {
    const { session } = this.ace;
    const row = this.line - 1;
    const above = session.getLine(row);
    const lead = above.trim() ? `\n${session.getMode().getNextLineIndent("start", above, "  ")}` : "";
    const end = session.insert({ row, column: above.length }, lead + step);
    const open = blank?.exec(step);
    const start = open && end.column - step.length + open.index;
    this.ace.selection.setRange(open ? new Range(end.row, start, end.row, start + open[0].length) : Range.fromPoints(end, end));
    this.ace.renderer.scrollCursorIntoView();
  }

  /** Add a form of step. Tab goes through its arguments. */
  addForm(usage) {
    this.add("");
    this.ace.insertSnippet(snippet(usage));
  }

  /** Replace what lies between two offsets in the text. */
  replace(start, end, text) {
    const { doc } = this.ace.session;
    this.ace.session.replace(Range.fromPoints(doc.indexToPosition(start), doc.indexToPosition(end)), text);
  }

  /** Give one line a class, which the line that had it loses. */
  mark(name, line) {
    const { session } = this.ace;
    session.removeMarker(this.#marked.get(name));
    if (line) this.#marked.set(name, session.addMarker(new Range(line - 1, 0, line - 1, Infinity), name, "fullLine"));
  }

  showError(error) {
    this.ace.session.setAnnotations(error?.line ? [{ row: error.line - 1, text: error.message, type: "error" }] : []);
    this.mark("faulty-line", error?.line);
  }
}
