// One walk over the document, which keeps what a person could read or operate.

const FRAMES = ["iframe", "frame"];
const PIXELS_ONLY = ["canvas", "video", "embed", "object"];
// Inline elements that part the text before them from the text after.
const BREAKS = ["br", "label", "text"];
const LONGEST_VALUE = 10000;
const LONGEST_LABEL = 120;
const MOST_ITEMS = 100000;

// Elements that were already offered to the debugger as possible hosts of a closed shadow root.
const examined = new WeakSet();

// Adds the elements that touch the view, and their ancestors. Any descendant may be positioned into view.
function markInView(element, view, marked) {
  if (!isLaidOut(element, { contentVisibilityAuto: true })) return false;
  let found = false;
  if (element.localName === "slot") {
    for (const node of childrenOf(element)) if (isElement(node)) found = markInView(node, view, marked) || found;
  } else {
    let child = (shadowOf(element) ?? element).firstElementChild;
    for (; child; child = child.nextElementSibling) found = markInView(child, view, marked) || found;
  }
  if (!found) {
    const rect = (frameOf(element) ?? element).getBoundingClientRect();
    found = rect.bottom >= view[1] && rect.top <= view[3] && rect.right >= view[0] && rect.left <= view[2];
  }
  if (found) marked.add(element);
  return found;
}

class Scan {
  // `whole` adds what scrolling would show. `only` narrows the walk to the surroundings of one node.
  constructor({ view, whole, only }) {
    this.whole = whole;
    this.only = only;
    this.items = [];
    this.hosts = [];
    this.canvases = [];
    this.hidesContent = false;
    this.focused = focusedElement();
    this.veiled = whole && isVeiled();
    this.run = [];
    this.cells = 0;
    this.headers = new Map();
    this.frames = new Map();
    this.lastControl = [];
    this.view = cut(view ?? viewport(), viewport());
  }

  start() {
    const root = modalDialog() ?? document.documentElement;
    if (!root) return this;
    this.admits = this.filter(root);
    const bounds = { view: this.view, reach: scrollArea(document.scrollingElement ?? root, viewport()) };
    this.visit(root, { bounds, positioned: bounds, within: [], role: "text", pinned: false, named: false });
    this.flush();
    return this;
  }

  filter(root) {
    const marked = new Set();
    if (this.only) {
      const isBlock = (node) => isElement(node) && !isInline(styleOf(node));
      const top = isText(this.only) ? closest(this.only, isBlock) : this.only;
      const tops = [top, ...(top.labels ?? [])];
      for (let node of tops) for (; node; node = parentOf(node)) marked.add(node);
      return (element) => marked.has(element) || holds(top, element);
    }
    if (this.whole) return () => this.items.length < MOST_ITEMS;
    markInView(root, this.view, marked);
    return (element) => marked.has(element) || element.localName === "br" || styleOf(element).display === "contents";
  }

  visit(element, outer) {
    if (!isLaidOut(element) || element.hasAttribute("inert")) return;
    const style = styleOf(element);
    const place = this.enter(element, style, outer);
    const inline = isInline(style) && !BREAKS.includes(element.localName);
    if (!inline) this.flush();
    const shown = style.visibility === "visible";
    if (shown && this.addEditor(element, place)) return;
    // A clear native control often lies over the picture of one.
    const clear = element.matches("select, [type=checkbox], [type=radio], [type=file], [type=range]") ||
      isListInput(element) || (style.opacity === "0" && (element.labels?.length || [...element.children].some(isListInput)));
    if (style.opacity === "0" && !clear) return;
    const [first, cells, isCell] = [this.items.length, this.cells, shown && !inline && cellRole(element)];
    if (isCell) place.within = [...columnsOf(element, this.headers), ...place.within.filter(([role]) => role !== "column")];
    if (!shown || this.describe(element, style, place)) this.descend(element, style, place, shown);
    if (!inline) this.flush();
    if (isCell && cells === this.cells && !outer.named) this.frameCell(element, place, this.items.slice(first));
    if (!inline && style.display === "block") this.lastControl = [];
  }

  // A cell's words get the whole cell as their box. Around anything else, or nothing, goes a cell with no name.
  frameCell(element, place, inside) {
    this.cells++;
    const where = this.locate(element, [boxOf(element)], place, (point) => isReadableAt(element, point));
    const [only] = inside.length === 1 && ["cell", "header"].includes(inside[0].role) ? inside : [];
    if (only && where && only.away === where.away && meets(where.box, only.box)) only.box = where.box;
    else if (!only && !inside.some((item) => item.id === idOf(element))) this.add(element, cellRole(element), [], where, place);
  }

  // The element's own place, which positioning can free from the bounds of its ancestors.
  enter(element, style, outer) {
    const place = { ...outer };
    if (style.position === "absolute") place.bounds = outer.positioned;
    if (style.position === "fixed") {
      place.bounds = { view: this.view, reach: viewport() };
      place.pinned = true;
    }
    return place;
  }

  descend(element, style, place, shown) {
    const inner = { ...place, bounds: boundsInside(element, style, place.bounds) };
    this.frames.set(element, inner.bounds);
    if (style.position !== "static" || style.transform !== "none") inner.positioned = inner.bounds;
    inner.role = cellRole(element) ?? place.role;
    const container = containerOf(element);
    if (container && (container[1] || container[0] === "dialog")) inner.within = [...place.within, container];
    const children = childrenOf(element);
    this.suspectHost(element, children);
    const readable = shown && !inner.named && !isMasked(element);
    for (const node of children) {
      if (isText(node) && readable) this.run.push({ node, place: inner, kept: /^(pre|break)/.test(style.whiteSpace) });
      else if (isElement(node) && this.admits(node)) this.visit(node, inner);
    }
  }

  suspectHost(element, children) {
    if (examined.has(element) || shadowOf(element)) return;
    const hollow = ["div", "span"].includes(element.localName) && !children.length;
    if (!(hollow || element.localName.includes("-")) || !isSizeable(cut(boxOf(element), this.view))) return;
    examined.add(element);
    this.hosts.push(element);
  }

  // Adds the element if it is anything in itself, and says whether to look inside it.
  describe(element, style, place) {
    const tag = element.localName;
    if (FRAMES.includes(tag)) return this.addFrame(element, style, place);
    // Options that hang out of their list's frame are no part of its name.
    if (place.list && floats(element) && !meets(boxOf(element), inset(boxOf(place.list)))) place.named = false;
    const role = declaredRole(element) ?? (place.named ? crossRole(element, place) : inferredRole(element, style));
    if (role) return this.addControl(element, role, place);
    if ([...PIXELS_ONLY, "img"].includes(tag) || ariaRole(element) === "img") return this.addPicture(element, place);
    if (!place.named && isLigature(element)) return this.addLigature(element, place);
    if (tag === "progress" || tag === "meter") return this.addPicture(element, place, String(element.value));
    if (tag === "label") this.addLabelledControl(element, place);
    else if (tag === "svg" && (givenName(element) || pictureText(element))) this.addPicture(element, place);
    else this.addContainer(element, place);
    return true;
  }

  // Where something is: the part that is exposed, or else, in a whole scan, where scrolling would find it.
  locate(element, boxes, place, test) {
    const box = exposedBox(boxes, place.bounds.view, test);
    if (box) return { box };
    const reached = this.whole && boxes.find((each) => isSizeable(cut(each, place.bounds.reach)));
    return reached && this.wouldShow(element, reached, place) ? { box: reached, away: true } : null;
  }

  wouldShow(element, box, place) {
    const shown = cut(box, place.bounds.view);
    if (!isSizeable(shown) || heightOf(shown) < heightOf(box) / 2) return place.pinned || !this.veiled;
    // It is in view and covered. A bar that stays put can be scrolled away from.
    const cover = pinnedAncestor(elementAt(middleOf(shown)));
    return Boolean(cover) && !place.pinned && !this.veiled && !holds(cover, element);
  }

  add(element, role, [name = "", ...aliases], where, place, more = {}) {
    if (where) this.items.push({ id: idOf(element), role, name, aliases, within: place.within, ...where, ...more });
  }

  addControl(element, role, place, shownAs = element) {
    const frame = frameOf(element);
    if (frame) place = { ...place, bounds: this.frames.get(frame) ?? place.bounds };
    const thumb = thumbOf(element);
    const boxes = frame ? [blankOf(element, frame)] : drawnBoxes(thumb ?? shownAs);
    this.flush(boxes);
    this.lastControl = boxes;
    const takes = (point) => (frame ? opensListAt(element, frame, point) : takesClickAt(thumb ?? element, point));
    // Its content may be positioned away from it.
    const where = this.locate(element, boxes, place, takes) ?? this.locate(element, innerBoxes(element), place, takes);
    if (!where && shownAs === element && isFormField(element)) return false;
    const names = namesOf(element, role);
    const value = valueOf(element, role);
    this.add(element, role, names, where, place, {
      value: (this.only ? value : value?.slice(0, LONGEST_VALUE))?.toWellFormed(),
      states: statesOf(element, role, this.focused),
      choices: element.localName === "select" || Boolean(element.list && role === "field"),
    });
    // Its words are not listed again, unless they are too many for a name or its name says something else.
    const [name = "", shown = ""] = names.filter((each) => !/^\(.*\)$/.test(each)).map((each) => each.toLowerCase());
    const differs = givenName(element) && shown.length > 3 && !name.includes(shown) && value === null;
    place.host = role === "icon" ? null : element;
    place.list = role === "combobox" ? element : null;
    place.named ||= name.length <= LONGEST_LABEL && !differs;
    return !isFormField(element);
  }

  // An editor that draws its own text takes keys through a hidden text area, whose value is not that text.
  addEditor(input, place) {
    const area = input.localName === "textarea" && drawnEditorOf(input);
    if (!area) return false;
    const bounds = { view: this.view, reach: scrollArea(document.scrollingElement, viewport()) };
    const where = this.locate(area, [boxOf(area)], { ...place, bounds }, (point) => holds(area, elementAt(point)));
    const names = namesOf(input, "textarea");
    const role = /terminal/i.test(names[0]) ? "terminal" : "textarea";
    this.add(input, role, names, where, place, { value: null, states: statesOf(input, "textarea", this.focused) });
    return true;
  }

  // A label is a part of its check box, and stands in for a control that is hidden behind it.
  addLabelledControl(label, place) {
    const control = controlOf(label);
    if (!control?.matches("input[type=checkbox], input[type=radio], input[type=file]")) return;
    const drawn = control.checkVisibility({ visibilityProperty: true }) && boxOf(control);
    const isExposed = (box) => !meets(box, place.bounds.view) || elementAt(middleOf(box)) === control;
    const usable = drawn && isSizeable(cut(drawn, place.bounds.reach)) && isExposed(drawn) && label.control;
    if (usable) place.named ||= control.type !== "file" && !givenName(control);
    else this.addControl(control, declaredRole(control), place, label);
  }

  addPicture(element, place, value = null) {
    const tag = element.localName;
    const where = this.locate(element, [boxOf(element)], place, (point) => isReadableAt(element, point));
    const name = givenName(element) || tidy(pictureText(element) || element.getAttribute("title"));
    const untold = tag === "img" && !name && !element.hasAttribute("alt") && widthOf(boxOf(element)) > 48;
    const opaque = PIXELS_ONLY.includes(tag) || untold;
    if (where && !where.away && opaque) this.hidesContent = true;
    if (where && !where.away && tag === "canvas") this.canvases.push(element);
    if (!place.named && (name || opaque || value)) this.add(element, "image", [name, ...(tag === "canvas" ? ["(canvas)"] : [])], where, place, { value });
    const map = element.useMap ? document.getElementsByName(element.useMap.slice(1))[0] : null;
    for (const area of map?.areas ?? []) if (area.hasAttribute("href")) this.addControl(area, "link", { ...place });
    return false;
  }

  // Its word is not what a person sees, so it is no text and no label.
  addLigature(element, place) {
    this.flush();
    const where = this.locate(element, [boxOf(element)], place, (point) => isReadableAt(element, point));
    this.add(element, "image", ["", ...hintsOf(element)], where, place);
    return false;
  }

  addContainer(element, place) {
    const [role, name] = containerOf(element) ?? [];
    if (!(name || role === "table") || role === "row") return;
    const where = this.locate(element, [boxOf(element)], place, (point) => isReadableAt(element, point));
    // A group of radio buttons is chosen from, as a list is.
    const own = ariaRole(element) === "radiogroup" ? "list" : role === "dialog" ? "group" : role;
    this.add(element, own, [name], where, place);
  }

  addFrame(element, style, place) {
    const box = boxOf(element);
    const scale = widthOf(box) / element.offsetWidth || 1;
    const origin = [
      box[0] + (element.clientLeft + parseFloat(style.paddingLeft)) * scale,
      box[1] + (element.clientTop + parseFloat(style.paddingTop)) * scale,
    ];
    const where = this.locate(element, [box], place, (point) => elementAt(point) === element);
    const name = givenName(element) || tidy(element.getAttribute("title"));
    this.add(element, "frame", [name], where, place, { origin, scale, view: cut(box, place.bounds.view) });
    return false;
  }

  // Turns the text nodes gathered since the last block or control into items.
  flush(nextControl = []) {
    const run = this.run;
    this.run = [];
    if (!run.some(({ node }) => /\S/.test(node.data))) return;
    const { place } = run[0];
    const { view } = run.reduce((all, each) => ({ view: join(all.view, each.place.bounds.view) }), place.bounds);
    const words = this.wordsOf(run);
    const isShown = (word) => heightOf(cut(word.box, view)) >= Math.max(3, 0.4 * heightOf(word.box));
    const shown = new Set(linesOf(words.filter(isShown)).flatMap((line) => readableWords(line, view)));
    const isAway = (word) => !shown.has(word) && this.wouldShow(parentOf(word.node), word.box, place);
    for (const [some, away] of [[[...shown], false], [this.whole ? words.filter(isAway) : [], true]]) {
      for (const paragraph of paragraphsOf(linesOf(some), this.lastControl, nextControl)) {
        this.addText(paragraph.words, away ? { box: paragraph.box, away } : { box: cut(paragraph.box, view) }, place);
      }
    }
  }

  wordsOf(run) {
    let spaced = false;
    return run.flatMap(({ node, place, kept }) => {
      const { view, reach } = place.bounds;
      const bounds = this.whole ? reach : view;
      const words = !isSizeable(bounds) ? [] : this.whole && !meets(boxOf(parentOf(node)), view) && !kept
        ? textAsOneWord(node, reach) : wordsOf(node, bounds);
      if (words.length) words[0].spaced ||= spaced;
      spaced = /\s$/.test(node.data) || (spaced && !words.length);
      return words.map((word) => Object.assign(word, { kept }));
    });
  }

  addText(words, where, place) {
    const name = tidy(words.map((word) => (word.spaced ? " " : "") + word.text).join(""));
    if (!name || !isSizeable(where.box)) return;
    const more = { spans: spansOf(words), words: where.away ? [] : wholeWords(words) };
    this.add(words[0].node, place.role, [name], where, place, more);
  }

  // A control can be met twice: as itself, and as a label that stands in for it.
  result() {
    const met = new Set();
    return withoutInnerLabels(this.items.filter((item) => item.spans || (!met.has(item.id) && met.add(item.id))));
  }
}

const crossRole = (element, { host }) => (host && isInnerCross(element, host) ? "icon" : null);

// A label that floats inside its field becomes the field's words. On its own, it would seem to name the next field.
function withoutInnerLabels(items) {
  const bare = (name) => name.replace(/\s*\*$/, "");
  const fields = Map.groupBy(items.filter((item) => item.name && item.value !== undefined), ({ name }) => bare(name));
  return items.filter((item) => {
    const field = item.spans && fields.get(bare(item.name))?.find((each) => meets(each.box, item.box));
    if (field) field.words = item.words;
    return !field;
  });
}

// Far from the view, one measurement of a node is enough.
function textAsOneWord(node, reach) {
  const text = node.data.trim();
  const boxes = text ? rectsOf(node, 0, node.length).filter(areaOf) : [];
  if (boxes.length !== 1) return boxes.length ? wordsOf(node, reach) : [];
  const start = node.data.indexOf(text);
  return meets(boxes[0], reach) ? [{ node, start, text, box: boxes[0], spaced: start > 0 }] : [];
}
