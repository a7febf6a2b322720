// What the caller may ask of a document. It runs in a world of its own, which the page's scripts cannot reach.

const TYPED_IN_PARTS = ["date", "time", "month", "week", "datetime-local"];
const PLAIN_FIELDS = "textarea, input:is(:not([type]), [type=text], [type=email], [type=tel], [type=url], [type=number], [type=password])";
const SUGGESTING = "[readonly], [list], [role=combobox], [aria-autocomplete], [aria-haspopup]";
const innerRoots = new WeakMap();
const observer = new MutationObserver(noteChange);
const watched = new WeakSet();
let changes = 0;
let changedAt = -Infinity;
let hosts = [];
// The text field that the last input went to, if that only put the caret there or edited its text.
let entry = null;

function noteChange(event) {
  changes++;
  if (!(entry && event.isTrusted && event.type === "input")) changedAt = performance.now();
}

function noteInput(event) {
  const [target] = event.composedPath();
  const edits = event.ctrlKey || event.metaKey ? event.key === "a" : /^(.|Backspace)$/u.test(event.key);
  const plain = event.type === "keydown" ? edits && !event.altKey : event.type === "pointerdown" && !event.button;
  entry = plain && target.matches?.(PLAIN_FIELDS) && !target.matches(SUGGESTING) ? target : null;
}

function watch(root) {
  if (watched.has(root) || !root) return;
  watched.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of ["scroll", "input"]) root.addEventListener(type, noteChange, { capture: true, passive: true });
}

function canvasDigest(canvas) {
  if (!canvas.width || !canvas.height) return 0;
  const [width, height] = [Math.min(canvas.width, 1280), Math.min(canvas.height, 800)];
  const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  try {
    copy.drawImage(canvas, 0, 0, width, height);
    const pixels = new Int32Array(copy.getImageData(0, 0, width, height).data.buffer);
    return pixels.reduce((digest, pixel) => (Math.imul(digest, 31) + pixel) | 0, 0);
  } catch {
    // A canvas that shows another origin's picture may not be read, so it may have changed at any time.
    return performance.now();
  }
}

// What a person could see change while the items stay the same.
function stampOf({ focused, canvases }) {
  const selection = getSelection();
  const selected = [focused?.selectionStart, focused?.selectionEnd, selection?.anchorOffset, selection?.focusOffset];
  return [performance.timeOrigin, location.href, changes, selected, canvases.map(canvasDigest)];
}

function spansAndText(node, spans, text) {
  if (spans) return [spans.map(([id, start, end]) => [nodeOf(id), start, end]).filter(([each]) => each), text];
  const holder = isFormField(node) ? innerRoots.get(node) : node;
  const held = holder ? [...textNodes(holder)].map((each) => [each, 0, each.length]) : [];
  return [held, valueOf(node, declaredRole(node)) ?? ""];
}

function announce(element) {
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

watch(document);
for (const type of ["pointerdown", "pointermove", "wheel", "keydown"]) addEventListener(type, noteInput, { capture: true, passive: true });

return {
  // One text crosses to the caller several times as fast as the objects in it.
  scan({ view, whole, only }) {
    const node = only ? nodeOf(only) : null;
    if (only && !node) return JSON.stringify({ items: [], hidesContent: false, hosts: 0, stamp: [] });
    const scan = new Scan({ view, whole, only: node }).start();
    const items = scan.result();
    const layers = only || window !== top ? [] : pageLayers();
    if (layers.length) for (const item of items) item.layer = layerOf(item, layers);
    hosts = scan.hosts;
    for (const item of items) watch(nodeOf(item.id).getRootNode());
    const stamp = only || whole ? [] : stampOf(scan);
    return JSON.stringify({ items, hidesContent: scan.hidesContent, hosts: hosts.length, stamp });
  },

  tableView,
  scrollTable,
  wholeText: (id) => nodeOf(id) && cellText(nodeOf(id), true, "\n").replace(/\n+/g, "\n"),

  layers: () => pageLayers().map(({ element, ...layer }) => layer),

  surroundings: (id) => nodeOf(id) && surroundingsOf(nodeOf(id)),

  // These return nodes, for the debugger to describe.
  hosts: () => hosts,
  nodes: (ids) => ids.map(nodeOf).filter(Boolean),
  root: () => [document],

  addListening: (...elements) => elements.forEach((element) => listening.add(element)),
  addClosedRoots: (...roots) => roots.forEach((root) => closedRoots.set(root.host, root)),
  // The browser's own shadow root holds the text of a field, beside its placeholder.
  addFieldRoot(id, root) {
    const editor = [...root.querySelectorAll("div")].find((each) => styleOf(each).webkitUserModify !== "read-only");
    innerRoots.set(nodeOf(id), editor ?? root.lastElementChild);
  },

  exposes: (id, points) => points.map((point) => elementAt(point) === nodeOf(id)),

  isParsed: () => document.readyState !== "loading",

  // For how many milliseconds nothing has moved, and whether text is being entered.
  calm() {
    const ends = (animation) => animation.effect?.getComputedTiming().endTime <= 2000;
    // A ripple has no words and takes no clicks.
    const isRipple = (target) => target && styleOf(target).pointerEvents === "none" && !target.childNodes.length;
    const counts = (each) => each.playState === "running" && ends(each) && !isRipple(each.effect.target);
    const moving = document.getAnimations().some(counts);
    const still = moving || document.readyState === "loading" ? 0 : Math.min(performance.now() - changedAt, 1e6);
    return [still, Boolean(entry) && entry === focusedElement()];
  },

  drawn: () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done()))),

  // The dialog that has the keyboard, and whether keys would press something.
  keyboardPlace() {
    const focused = focusedElement();
    const dialog = closest(focused, (each) => each.matches(DIALOGS));
    return [dialog ? idOf(dialog) : 0, Boolean(focused) && ["button", "link"].includes(declaredRole(focused))];
  },
  focusedFrame: () => (FRAMES.includes(focusedElement()?.localName) ? idOf(focusedElement()) : null),
  origin: () => (location.protocol === "file:" ? "file://" : origin),

  window: () => ({
    shown: document.visibilityState === "visible", title: document.title, scale: devicePixelRatio,
    inner: [innerWidth, innerHeight], outer: [outerWidth, outerHeight], corner: [screenX, screenY],
  }),

  reveal(id, spans) {
    const node = nodeOf(id);
    if (!node) return false;
    const hidden = isElement(node) && !isSizeable(boxOf(node)) && node.labels?.[0];
    const element = hidden || closest(node, (each) => isElement(each) && each.getClientRects().length);
    element?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    // The element around a piece of text may be taller than the view.
    for (let outer = spans ? element : null; outer; outer = parentOf(outer)) {
      const middle = middleOf(outer === document.scrollingElement ? viewport() : cut(boxOf(outer), viewport()));
      const box = rectsOf(node, spans[0][1], spans[0][2])[0];
      if (!box || styleOf(outer).overflowY === "hidden") continue;
      outer.scrollBy({ top: box[1] - middle[1], behavior: "instant" });
    }
    return true;
  },

  characters(id, spans, text, start, end) {
    if (!nodeOf(id)) return [];
    const [held, value] = spansAndText(nodeOf(id), spans, text);
    const [characters, places] = [[...value], placesOf(value, held)];
    const measure = ([node, offset, character]) => rectsOf(node, offset, offset + character.length).at(-1);
    const boxAt = (index) => places[index] && measure(places[index]);
    const found = [];
    for (let index = start; index < Math.min(end, characters.length); index++) {
      let [box, earlier] = [boxAt(index), index];
      while (!box && earlier > 0) box = boxAt(--earlier);
      if (!box) return [];
      const next = earlier === index ? null : boxAt(index + 1);
      const right = next && isLevel(box, next) ? Math.max(box[2], next[0]) : box[2];
      found.push([characters[index], earlier === index ? box : [box[2], box[1], right, box[3]]]);
    }
    return found;
  },

  selection(id, spans, text) {
    const node = nodeOf(id);
    if (!node) return null;
    if (isFormField(node)) {
      const ends = [node.selectionStart, node.selectionEnd];
      return Number.isInteger(ends[0]) ? ends.map((end) => [...node.value.slice(0, end)].length) : null;
    }
    const selection = node.getRootNode().getSelection?.() ?? getSelection();
    const [held, value] = spansAndText(node, spans, text);
    const chosen = selection.rangeCount ? selection.getRangeAt(0) : null;
    if (!chosen || ![node, ...held.map(([each]) => each)].some((each) => chosen.intersectsNode(each))) return null;
    const places = placesOf(value, held);
    return [true, false].map((toStart) => {
      const caret = chosen.cloneRange();
      caret.collapse(toStart);
      const last = places.findLastIndex((place) => place && caret.comparePoint(place[0], place[1]) < 0);
      const next = places.findIndex((place, index) => place && index > last);
      return next > 0 && caret.startContainer === places[next][0] ? next : last + 1;
    });
  },

  options: (id) => nodeOf(id) && [...(nodeOf(id).list ?? nodeOf(id)).options].filter((each) => !each.hidden).map((each) => tidy(nodeOf(id).list ? each.value : each.label)),

  // Returns why it cannot be done, if so.
  choose(id, indexes) {
    const select = nodeOf(id);
    if (!select) return "the list is gone";
    const options = [...(select.list ?? select).options].filter((each) => !each.hidden);
    const chosen = indexes.map((index) => options[index]);
    if (select.matches(":disabled")) return "the list is disabled";
    if (chosen.includes(undefined)) return "the list has no such option";
    if (!select.multiple && chosen.length !== 1) return "the list takes exactly one option";
    const barred = chosen.find((option) => option.matches(":disabled"));
    if (barred) return `the option "${tidy(barred.label)}" is disabled`;
    // Losing the focus closes the list, if a click has opened it.
    if (select === focusedElement()) select.blur();
    select.focus({ preventScroll: true });
    if (select.list) {
      select.value = chosen[0]?.value ?? "";
      announce(select);
      return "";
    }
    if (options.every((option) => option.selected === chosen.includes(option))) return "";
    select.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
    announce(select);
    return "";
  },

  // Keys go into a date's parts in the order of the locale, so a value in the standard form is set whole.
  enterDate(text) {
    const field = focusedElement();
    if (field?.localName !== "input" || !TYPED_IN_PARTS.includes(field.type) || field.readOnly) return false;
    if (!Object.assign(document.createElement("input"), { type: field.type, value: text }).value) return false;
    field.value = text;
    announce(field);
    return true;
  },
};
