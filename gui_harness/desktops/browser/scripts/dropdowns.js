// A list that a page draws itself is often a bare input, in a frame that shows what was chosen.

const TALLEST_FRAME = 120;
const DEEPEST_INPUT = 5;
const SHOWN = { visibilityProperty: true };

const isListInput = (element) => element.localName === "input" &&
  (ariaRole(element) === "combobox" || element.getAttribute("aria-haspopup") === "listbox" ||
    standsInForList(element.parentElement ?? element));
const isBordered = (style) => parseFloat(style.borderBottomWidth) > 0 || style.boxShadow.includes("inset");
const hasBorder = (element) => isBordered(styleOf(element)) ||
  ["::before", "::after"].map((part) => getComputedStyle(element, part)).some((style) => style.content !== "none" && isBordered(style));
// Kept for screen readers and the keyboard, in a wrapper that shows nothing of it.
const isTuckedAway = (field) => [field, parentOf(field)].some((each) =>
  isElement(each) && (styleOf(each).opacity === "0" || isClippedAway(styleOf(each))));

function frameOf(input) {
  if (!isListInput(input) || (hasBorder(input) && !isTuckedAway(input))) return null;
  let frame = parentOf(input);
  for (let depth = 0; frame && depth < DEEPEST_INPUT; depth++, frame = parentOf(frame)) {
    const isOther = (field) => field !== input && isDrawn(field) && isSizeable(boxOf(field)) && !isTuckedAway(field);
    if (heightOf(boxOf(frame)) > TALLEST_FRAME || [...frame.querySelectorAll("input, select")].some(isOther)) break;
    if (!isSizeable(boxOf(frame))) continue;
    if (hasBorder(frame) || [...frame.children].some((each) => floats(each) && hasBorder(each))) return frame;
  }
  return null;
}

const inset = ([left, top, right, bottom]) => [left + 4, top + 4, right - 4, bottom - 4];

// The choices that a list's frame shows, parted by commas. A lone sign is an arrow, or a cross that removes one.
function choicesIn(frame) {
  const isAside = (each) => floats(each) && (each.matches("[role=listbox], :has([role=listbox])") || !meets(boxOf(each), inset(boxOf(frame)))) ||
    isLigature(each) || isClippedAway(styleOf(each)) ||
    each.matches("label, legend, button, select, [aria-live], [aria-hidden=true]");
  const choices = new Map();
  for (const node of textNodes(frame)) {
    const parent = parentOf(node);
    if (closest(parent, (each) => each === frame || isAside(each)) !== frame || !isLaidOut(parent, SHOWN)) continue;
    if (/^\s*[^\p{L}\p{N}\s]\s*$/u.test(node.data) && childrenOf(parent).length === 1) continue;
    const block = closest(parent, (each) => each === frame || !isInline(styleOf(each)));
    if (meets(boxOf(block), boxOf(frame))) choices.set(block, (choices.get(block) ?? "") + node.data);
  }
  return [...choices.values()].map((text) => tidy(text)).filter(Boolean).join(", ");
}

function chosenText(input) {
  const frame = input.value ? null : frameOf(input);
  return frame ? choicesIn(frame) : "";
}

// The blank from the input to the frame's end. What lies before it may be a choice, which a click would remove.
function blankOf(input, frame) {
  const [own, whole] = [boxOf(input), boxOf(frame)];
  if (input.readOnly && !choicesIn(frame).includes(", ") && isTuckedAway(input)) return whole;
  if (own[2] < whole[0] || own[0] > whole[2]) return whole;
  const [top, bottom] = heightOf(own) >= 8 ? [own[1], own[3]] : [whole[1], whole[3]];
  const [left, right] = styleOf(frame).direction === "rtl" ? [whole[0], own[2]] : [own[0], whole[2]];
  return cut([left, top, right, bottom], whole);
}

function opensListAt(input, frame, point) {
  const isTaker = (each) => each === frame || (declaredRole(each) && !holds(each, input)) || each === input || each.localName === "svg";
  return [input, frame].includes(closest(elementAt(point), isTaker));
}

// The list that a plain element draws in place of a hidden native one.
const standsInForList = (element) => heightOf(boxOf(element)) <= TALLEST_FRAME &&
  childrenOf(element).some((each) => each.localName === "select" && !isLaidOut(each)) && hasBorder(element);

// The hidden native list beside an element or its wrapper, whose choice the element shows.
function hiddenListOf(element) {
  const around = [element, element.parentElement].flatMap((each) => [each?.previousElementSibling, each?.nextElementSibling]);
  const list = around.find((each) => each?.localName === "select" && !each.multiple && (!isDrawn(each) || isTuckedAway(each)));
  if (!list) return null;
  const fills = () => widthOf(boxOf(element)) > 0.9 * widthOf(boxOf(element.parentElement));
  return (list.value ? tidy(element.textContent) === tidy(list.selectedOptions[0].label) : fills()) ? list : null;
}

// A button that a label names, and that opens something, shows a value as a list does.
const isListButton = (element) => element.labels?.length > 0 &&
  ["listbox", "dialog"].includes(element.getAttribute("aria-haspopup"));

// The thumb of a slider that has no role: it shows a number, and lies on a long, flat track that takes the keyboard.
function isThumb(element) {
  if (!floats(element) || !element.parentElement) return false;
  const [box, track] = [boxOf(element), boxOf(element.parentElement)];
  if (widthOf(box) > 64 || heightOf(track) > 32 || widthOf(track) < 4 * Math.max(widthOf(box), heightOf(track))) return false;
  const focusable = [element, element.parentElement, element.parentElement.parentElement].some((each) => each?.tabIndex >= 0);
  return focusable && /^-?[\d.,]+%?$/.test(thumbText(element));
}

const thumbText = (element) => tidy(element.textContent) || (element.getAttribute("data-tooltip") ?? "");

// The tick box of a label that names none, when it lies unseen just before it.
function controlOf(label) {
  const before = label.previousElementSibling;
  const isUnseen = before?.matches("input[type=checkbox], input[type=radio]") && !isDrawn(before) && !before.labels.length;
  return label.control ?? (isUnseen ? before : null);
}
