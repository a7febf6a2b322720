// What an element is, what it is called and what state it is in, after ARIA and its mapping for HTML.

const ARIA_CONTROLS = new Map(Object.entries({
  button: "button", link: "link", checkbox: "checkbox", radio: "radio", switch: "switch", tab: "tab",
  combobox: "combobox", textbox: "field", searchbox: "field", spinbutton: "field", slider: "slider",
  menuitem: "menuitem", menuitemcheckbox: "menuitem", menuitemradio: "menuitem",
  option: "listitem", treeitem: "listitem", scrollbar: "scrollbar",
}));
const INPUTS = new Map(Object.entries({
  button: "button", submit: "button", reset: "button", image: "button", file: "button", color: "button",
  checkbox: "checkbox", radio: "radio", range: "slider",
}));
const CONTAINERS = new Map(Object.entries({
  dialog: "dialog", alertdialog: "dialog", toolbar: "toolbar", menubar: "toolbar", tablist: "toolbar",
  table: "table", grid: "table", treegrid: "table", row: "row", tr: "row",
  list: "list", listbox: "list", tree: "list", menu: "list", ul: "list", ol: "list",
  group: "group", radiogroup: "group", region: "group", tabpanel: "group", navigation: "group", search: "group",
  fieldset: "group", form: "group", section: "group", nav: "group", aside: "group", article: "group",
}));
const OPERABLE = "a[href], button, input, select, textarea, summary, iframe, [contenteditable], [onclick], " +
  [...ARIA_CONTROLS.keys()].map((role) => `[role=${role}]`).join(", ");
const DEFAULT_LABELS = { submit: "Submit", reset: "Reset", image: "Submit", file: "Choose File" };
const SHORTCUT = / (?:(?:(?:Ctrl|Alt|Shift|Cmd|Meta) ?\+ ?)+\S+|[⌘⌥⇧⌃]+ ?\S+|F\d\d?|Del|Esc)$/;
// A script that draws tooltips takes the title away, and keeps it under another name.
const TOOLTIPS = ["title", "data-title", "data-original-title", "data-bs-title", "data-bs-original-title", "data-tooltip", "data-tip", "data-tippy-content", "tooltip"];
const LONGEST_NAME = 300;
const TALLEST_LINE = 70;

// Elements that listen for clicks. Only the debugger can tell, so the caller adds them.
const listening = new WeakSet();

const ariaRole = (element) => element.getAttribute("role")?.trim().split(/\s+/)[0];
const ariaIs = (element, name) => element.getAttribute(`aria-${name}`) === "true";
const isFormField = (element) => ["input", "textarea", "select"].includes(element.localName);
const isEditor = (element) => element.isContentEditable === true && !element.parentElement?.isContentEditable;
const isMasked = (element) =>
  (element.localName === "input" && element.type === "password") || styleOf(element).webkitTextSecurity !== "none";

function declaredRole(element) {
  const aria = ARIA_CONTROLS.get(ariaRole(element));
  switch (element.localName) {
    case "input":
      if (INPUTS.has(element.type)) return aria ?? INPUTS.get(element.type);
      return isListInput(element) && (element.readOnly || chosenText(element)) ? "combobox" : "field";
    case "textarea": return "textarea";
    case "select": return element.multiple || element.size > 1 ? "list" : "combobox";
    case "button": case "summary": return aria ?? (isListButton(element) || hiddenListOf(element) ? "combobox" : "button");
    case "a": case "area": if (element.hasAttribute("href")) return aria ?? (hiddenListOf(element) ? "combobox" : "link");
  }
  if (isEditor(element)) return aria === "field" && !ariaIs(element, "multiline") && heightOf(boxOf(element)) < TALLEST_LINE ? "field" : "textarea";
  // What a list shows as its choice is no field of its own.
  return aria === "field" && ariaIs(element, "readonly") && element.closest("[role=combobox]") ? undefined : aria;
}

// A plain element that acts as a control. One that holds several labels is not taken for one control, since
// a click in its middle could hit the wrong label: each of its parts is judged instead.
function inferredRole(element, style) {
  if (isThumb(element)) return "slider";
  if (standsInForList(element) && !element.querySelector("input")) return "combobox";
  const reacts = style.cursor === "pointer" || listening.has(element) || element.hasAttribute("onclick");
  if (reacts && hiddenListOf(element) && !element.querySelector(OPERABLE)) return "combobox";
  if (!reacts || ["html", "body", "canvas"].includes(element.localName) || element.isContentEditable) return null;
  if ([...element.children].some(isThumb)) return null;
  const label = closest(element, (each) => each.localName === "label");
  if ((label && controlOf(label)) || label?.htmlFor || namesAField(label ?? element)) return null;
  if (element.textContent.length > 4 * LONGEST_NAME || element.querySelector(OPERABLE)) return null;
  if (!holdsOneLabel(element)) return null;
  if (cellRole(element)) return contentText(element) || !element.firstElementChild ? cellRole(element) : null;
  if (!contentText(element)) return element.getBoundingClientRect().height <= 64 ? "icon" : null;
  const linkLike = element.localName === "a" || style.display === "inline" || style.textDecorationLine === "underline";
  return linkLike ? "link" : "button";
}

// Such a label listens for clicks only to pass them on.
function namesAField(label) {
  if (label.localName === "label" && label.nextElementSibling?.matches("select, textarea, input:read-write")) return true;
  const named = label.id && label.getRootNode().querySelector(`[aria-labelledby~="${CSS.escape(label.id)}"]`);
  return Boolean(named) && (label.localName === "label" || isFormField(named) || ariaRole(named) === "combobox");
}

// The box that shows the text of a hidden text area: the pointer is a caret there, and no other field is.
function drawnEditorOf(input) {
  const [own, wrapper] = [boxOf(input), boxOf(parentOf(input))];
  const isHidden = widthOf(own) < 12 || !isSizeable(own) || !isSizeable(wrapper) || styleOf(input).opacity === "0";
  let area = isHidden && !input.readOnly ? parentOf(input) : null;
  for (let depth = 0; area && depth < 3 && area !== document.body; depth++, area = parentOf(area)) {
    if (widthOf(boxOf(area)) < 60 || heightOf(boxOf(area)) < 14) continue;
    const hasCaret = [area, ...area.querySelectorAll("div")].slice(0, 60).some((each) => styleOf(each).cursor === "text");
    const others = [...area.querySelectorAll("input, textarea, [contenteditable=true]")].filter((each) => each !== input && isDrawn(each));
    return hasCaret && !others.length ? area : null;
  }
  return null;
}

function holdsOneLabel(element) {
  const children = childrenOf(element);
  if (children.some((node) => listening.has(node))) return false;
  const hasWords = (node) => isElement(node) && contentText(node, { spoken: !ariaIs(node, "hidden") });
  const worded = children.filter((node) => (isText(node) ? tidy(node.data) : hasWords(node)));
  if (worded.some(isText)) return !element.innerText?.trim().includes("\n");
  return worded.length === 0 || (worded.length === 1 && holdsOneLabel(worded[0]));
}

function generatedText(element, side) {
  const quoted = /^"([^"\\]*)"$/.exec(getComputedStyle(element, side).content);
  return quoted ? quoted[1] : "";
}

// The words inside an element. `spoken` adds what stands in for pictures, and leaves out what is hidden from speech.
function contentText(element, { spoken = true, skip = null, ligatures = false } = {}) {
  const gather = (parent) => {
    const masked = isMasked(parent);
    const inner = childrenOf(parent).map((node) => (isText(node) ? (masked ? "" : node.data) : piece(node)));
    return generatedText(parent, "::before") + inner.join("") + generatedText(parent, "::after");
  };
  const piece = (node) => {
    if (!isElement(node) || node === skip) return "";
    if (node.localName === "br" || isFormField(node) || (!ligatures && isLigature(node))) return " ";
    if (!isLaidOut(node, { visibilityProperty: true }) || (spoken ? ariaIs(node, "hidden") : isClippedAway(styleOf(node)))) return "";
    const standIn = spoken && (node.getAttribute("aria-label") || pictureText(node));
    if (standIn) return ` ${standIn} `;
    return isInline(styleOf(node)) ? gather(node) : ` ${gather(node)} `;
  };
  return !ligatures && isLigature(element) ? "" : tidy(gather(element));
}

function pictureText(element) {
  if (element.localName === "svg") return element.querySelector(":scope > title")?.textContent;
  return element.getAttribute("alt") || (element.localName === "img" ? element.getAttribute("title") : "");
}

function givenName(element) {
  const ids = element.getAttribute("aria-labelledby")?.trim().split(/\s+/) ?? [];
  // A list often counts its own choice among its labels.
  const isLabel = (label) => label && !(ariaRole(element) === "combobox" && element.contains(label));
  const labels = ids.map((id) => element.getRootNode().getElementById(id)).filter(isLabel);
  const texts = labels.map((label) => label.getAttribute("aria-label") || contentText(label) || label.textContent);
  return tidy(texts.join(" ")) || tidy(element.getAttribute("aria-label"));
}

// HTML ties a label to its own controls only. A list that stands in for one has the label of the one that it hides.
function labelsOf(element, role) {
  const next = element.nextElementSibling;
  if (next?.localName === "label" && !next.control && controlOf(next) === element) return [next];
  if (element.labels?.length || role !== "combobox") return element.labels ?? [];
  const own = element.id ? element.getRootNode().querySelectorAll(`label[for="${CSS.escape(element.id)}"]`) : [];
  return own.length ? own : (hiddenListOf(element) ?? element.querySelector("select, input"))?.labels ?? [];
}

function withoutShortcut(name) {
  const shorter = name?.replace(SHORTCUT, "");
  return shorter === name ? "" : shorter;
}

// The name first, then the other words that a person might call it by.
function namesOf(element, role) {
  const labelled = tidy([...new Set([...labelsOf(element, role)].map((label) => contentText(label)))].join(" "));
  // A star before a label marks a field that must be filled.
  const names = [givenName(element), labelled.replace(/^\*\s*(?=\p{L})/u, "")];
  if (element.localName === "input" && role === "button") {
    const face = ["file", "color"].includes(element.type) ? "" : element.getAttribute("alt") || element.value;
    names.push(face || DEFAULT_LABELS[element.type], element.type === "file" && element.multiple ? "Choose Files" : "");
  } else if (!isFormField(element) && !["field", "textarea", "combobox", "slider"].includes(role)) {
    const skip = element.querySelector("[role=group], [role=menu]");
    names.push(pictureText(element), contentText(element, { skip }), contentText(element, { spoken: false, skip }));
    // A tag or a tab is not called after the button that closes it.
    const inner = role !== "menuitem" && element.querySelector("button, [role=button]");
    if (inner) names.push(contentText(element, { spoken: false, skip: inner }));
    if (role === "menuitem") names.unshift(...names.map(withoutShortcut));
    names.push(element.querySelector("h1, h2, h3, h4, h5, h6")?.textContent);
    if (["link", "button"].includes(role)) names.push(...blockTexts(element));
  }
  names.push(...[...TOOLTIPS, "placeholder", "aria-placeholder", "data-placeholder"].map((name) => element.getAttribute(name)));
  if (!names.some(Boolean)) names.push(borrowedTooltip(element));
  if (!isFormField(element) && /^\s*[a-z][a-z\d_]/.test(element.textContent) && !["field", "textarea", "combobox", "slider"].includes(role)) {
    names.push(contentText(element, { ligatures: true, skip: element.querySelector("[role=group], [role=menu]") }));
  }
  const option = role === "checkbox" && !names.some(Boolean) && element.closest("[role=option], [role=menuitem]");
  if (option) names.push(contentText(option));
  const [name = "", ...aliases] = new Set(names.map((each) => tidy(each, LONGEST_NAME)).filter(Boolean));
  if (name && ["button", "link"].includes(role) && isCalledTab(element)) aliases.push("(tab)");
  return [name, ...aliases, ...(["button", "link", "icon", "field"].includes(role) ? hintsOf(element) : [])];
}

// A link may be a whole row or card, which a person calls after any of its lines.
function blockTexts(element) {
  const isLine = (node) => !isInline(styleOf(node)) && childrenOf(node).filter(isElement).every((child) => isInline(styleOf(child)));
  const isOwn = (node) => node.closest("a[href], button, [role=link], [role=button]") === element;
  const lines = [...element.querySelectorAll("*")].slice(0, 60).filter((node) => isOwn(node) && isDrawn(node) && isLine(node));
  const texts = lines.map((node) => contentText(node, { spoken: false })).filter((text) => /\p{L}{2}/u.test(text));
  return texts.length > 1 ? texts : [];
}

// A tooltip may be given to the picture in a control, to a wrapper around it, or as the text that describes it.
function borrowedTooltip(element) {
  const wrapper = element.parentElement?.children.length === 1 ? element.parentElement : null;
  const holder = element.querySelector(TOOLTIPS.map((name) => `[${name}]`).join()) ?? wrapper;
  const tip = element.getRootNode().getElementById(element.getAttribute("aria-describedby"));
  return TOOLTIPS.map((name) => holder?.getAttribute(name)).find(Boolean) ?? (tip?.matches("[role=tooltip]") ? tip.textContent : "");
}

function valueOf(element, role) {
  if (element.localName === "select") return [...element.selectedOptions].map((each) => tidy(each.label)).join(", ");
  if (element.localName === "input" && element.type === "file") return [...element.files].map((f) => f.name).join(", ");
  if (element.localName === "input" && element.type === "color") return element.value;
  if (!["field", "textarea", "combobox", "slider"].includes(role)) return null;
  if (role === "combobox" && !isFormField(element)) return choicesIn(element) || (element.querySelector("input")?.value ?? "");
  if (role === "slider" && !declaredRole(element)) return thumbText(element);
  const stated = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  const value = isFormField(element) ? element.value || chosenText(element) : stated ?? (element.innerText ?? "").replace(/\n$/, "");
  return isMasked(element) ? "•".repeat([...value].length) : value;
}

// A link cannot be disabled, so a page greys it by a class, or bars the pointer.
const looksDisabled = (element, role) => ["button", "link", "icon", "menuitem", "tab", "listitem"].includes(role) &&
  (element.matches(".disabled, li.disabled > :only-child") || styleOf(element).cursor === "not-allowed");

function statesOf(element, role, focused) {
  const typed = role === "field" || role === "textarea" || (isListInput(element) && !element.readOnly);
  const disabled = element.matches(":disabled") || Boolean(element.closest("[aria-disabled=true]")) || looksDisabled(element, role);
  const readonly = typed && (element.readOnly || ariaIs(element, "readonly"));
  const current = element.getAttribute("aria-current");
  const mixed = element.matches("[type=checkbox]:indeterminate, [aria-checked=mixed], [aria-pressed=mixed]");
  const states = {
    focused: element === focused || (role === "slider" && !declaredRole(element) && focused?.tabIndex >= 0 && holds(focused, element)),
    disabled,
    readonly,
    editable: typed && !readonly && !disabled,
    password: typed && isMasked(element),
    checked: !mixed && (element.matches("input:checked") || ariaIs(element, "checked") || ariaIs(element, "pressed")),
    mixed,
    checkable: role === "button" && element.matches("[aria-pressed], [aria-checked]"),
    invalid: ariaIs(element, "invalid") || element.matches(":user-invalid"),
    selected: ariaIs(element, "selected") || (current && current !== "false"),
    collapsed: (element.ariaExpanded === "false" && !element.ariaHasPopup && !typed && role !== "combobox") ||
      element.matches("details:not([open]) > summary"),
    date: element.matches("input:is([type=date], [type=time], [type=datetime-local])"),
    expanded: ariaIs(element, "expanded") || element.matches("details[open] > summary"),
    // Enter presses it, but only while the keyboard is in its form.
    default: role === "button" && element.matches(":default") && element.form === focused?.form,
  };
  return Object.keys(states).filter((state) => states[state]);
}

// Tables that only lay a page out have no header cells.
// Each cell asks this of its table, so the answer is kept until the present call ends.
const dataTables = new Map();
function isDataTable(table) {
  if (!dataTables.size) Promise.resolve().then(() => dataTables.clear());
  if (!dataTables.has(table)) {
    dataTables.set(table, Boolean(table?.querySelector(":scope > * > tr > th, :scope > :is(caption, thead, colgroup)")));
  }
  return dataTables.get(table);
}

function cellRole(element) {
  const aria = ariaRole(element);
  if (aria === "columnheader" || aria === "rowheader" || element.localName === "th") return "header";
  const isCell = aria === "cell" || aria === "gridcell" || (element.localName === "td" && isDataTable(element.closest("table")));
  return isCell ? (isInHead(element) ? "header" : "cell") : null;
}

// A row of filters under the headers is no row of data.
function isInHead(cell) {
  const group = cell.closest("thead, tbody, [role=rowgroup]");
  if (group?.localName === "thead") return true;
  const table = group?.firstElementChild?.querySelector("[role=columnheader]") && group.closest(TABLES);
  return Boolean(table) && [...table.querySelectorAll("[role=rowgroup] > [role=row]:first-child")].some((row) => !group.contains(row));
}

// The [role, name] of a container that has a name. A row is named by its first cell that is not a control.
function containerOf(element, role = CONTAINERS.get(ariaRole(element) ?? element.localName)) {
  if (!role || (role === "group" && ariaIs(element, "hidden"))) return null;
  let title = element.querySelector(":scope > legend, :scope > caption");
  if (role === "dialog") title = element.querySelector("h1, h2, h3, h4, h5, h6, [role=heading]");
  if (role === "row") {
    const cells = childrenOf(element).filter((node) => isElement(node) && node.textContent.length < 80);
    title = cells.find((cell) => tidy(cell.textContent) && !cell.querySelector("button, input, select"));
  }
  const firstLine = role === "dialog" && !title ? element.innerText?.trim().split("\n")[0] : "";
  const name = givenName(element) || (title ? contentText(title) : firstLine);
  const needsNoName = role === "dialog" || (role === "table" && (ariaRole(element) || isDataTable(element)));
  return name || needsNoName ? [role, tidy(name, 80)] : null;
}
