// What can be seen and hit. A box is [left, top, right, bottom] in this document's viewport.

const NOWHERE = [0, 0, 0, 0];
const PAINTED = ["img", "canvas", "video", "iframe", "embed", "object", "svg", "input", "textarea", "select"];

const boxOfRect = (rect) => [rect.left, rect.top, rect.right, rect.bottom];
const boxOf = (element) => boxOfRect(element.getBoundingClientRect());
const widthOf = (box) => box[2] - box[0];
const heightOf = (box) => box[3] - box[1];
const areaOf = (box) => Math.max(0, widthOf(box)) * Math.max(0, heightOf(box));
const middleOf = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
const cut = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
const join = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
const meets = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
// Text for screen readers is usually squeezed into one pixel.
const isSizeable = (box) => widthOf(box) >= 2 && heightOf(box) >= 3;
const isClippedAway = (style) => style.clip.startsWith("rect(0px, 0px") || style.clipPath === "inset(50%)";
const viewport = () => [0, 0, innerWidth, innerHeight];

function scrollArea(element, box) {
  const top = box[1] - element.scrollTop;
  const style = styleOf(element);
  const left = (style.direction === "rtl" ? box[2] - element.scrollWidth : box[0]) - element.scrollLeft;
  const above = style.flexDirection === "column-reverse" ? element.scrollHeight : 0;
  // The bottom is left open, as content that is laid out only on approach does not count in `scrollHeight`.
  return [left, top - above, left + Math.max(element.scrollWidth, widthOf(box)), Infinity];
}

// Bounds are what ancestors leave of a node: `view` is shown now, and `reach` is what scrolling could show.
function boundsInside(element, style, { view, reach }) {
  if (isClippedAway(style)) return { view: NOWHERE, reach: NOWHERE };
  const scrollsPage = element === document.documentElement ||
    (element === document.body && styleOf(document.documentElement).overflow === "visible");
  if (style.overflow === "visible" || scrollsPage || isInline(style)) return { view, reach };
  const box = boxOf(element);
  const area = isSizeable(cut(box, reach)) ? scrollArea(element, box) : NOWHERE;
  [view, reach] = [[...view], [...reach]];
  [style.overflowX, style.overflowY].forEach((overflow, axis) => {
    if (overflow === "visible") return;
    const scrolls = overflow === "auto" || overflow === "scroll";
    for (const [side, tighter] of [[axis, Math.max], [axis + 2, Math.min]]) {
      view[side] = tighter(view[side], box[side]);
      reach[side] = scrolls ? area[side] : tighter(reach[side], box[side]);
    }
  });
  return { view, reach };
}

function elementAt([x, y]) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element; ) {
    if (!holds(element, inner)) break;
    element = inner;
  }
  return element;
}

const pinnedAncestor = (node) => closest(node, (each) => ["fixed", "sticky"].includes(styleOf(each).position));

function paints(element) {
  const style = styleOf(element);
  if (style.opacity === "0") return false;
  const tinted = !/^rgba\(.*, 0\)$/.test(style.backgroundColor);
  return tinted || style.backgroundImage !== "none" || style.backdropFilter !== "none" ||
    PAINTED.includes(element.localName);
}

// A person reads through a clear layer, though a click would not pass it.
function isReadableAt(node, point) {
  const top = elementAt(point);
  if (!top) return false;
  if (holds(node, top) || holds(top, node)) return true;
  const element = closest(node, isElement);
  if (styleOf(element).pointerEvents === "none") return Boolean(pinnedAncestor(element)) || !pinnedAncestor(top);
  for (const above of top.getRootNode().elementsFromPoint(...point)) {
    if (holds(node, above) || holds(above, node)) return true;
    if (paints(above)) return false;
  }
  return true;
}

// Whether a click there goes to this control, and not to one that lies inside it or over it.
function takesClickAt(element, point) {
  const top = elementAt(point);
  const taker = closest(top, (each) => each === element || declaredRole(each) || each.localName === "label");
  if (taker === element || (taker?.localName === "label" && controlOf(taker) === element)) return true;
  const idleLabel = taker?.localName === "label" && !taker.control;
  if (taker && holds(element, taker)) return element.isContentEditable || idleLabel;
  return element.matches(":disabled, .disabled, [aria-disabled=true]") && isReadableAt(element, point);
}

// A slider that a page draws itself may keep a native one, clipped to nothing, inside its thumb.
function thumbOf(element) {
  const thumb = element.matches("input[type=range]") && isClippedAway(styleOf(element)) && parentOf(element);
  return thumb && widthOf(boxOf(thumb)) <= 64 ? thumb : null;
}

function* partsOf(box) {
  yield box;
  for (const [across, down] of [[2, 1], [1, 2], [5, 1], [1, 5], [4, 4]]) {
    const [width, height] = [widthOf(box) / across, heightOf(box) / down];
    for (let row = 0; row < down; row++) {
      for (let column = 0; column < across; column++) {
        const [left, top] = [box[0] + column * width, box[1] + row * height];
        if (width >= 4 && height >= 4) yield [left, top, left + width, top + height];
      }
    }
  }
}

// An area of an image map is drawn by its image.
function areaBoxes(area) {
  const image = [...document.images].find((each) => each.useMap === `#${area.closest("map")?.name}`);
  if (!image) return [];
  const [left, top] = boxOf(image);
  const [x, y, radius, ...rest] = area.coords.split(/[\s,]+/).map(Number);
  const corners = area.shape === "circle" ? [x - radius, y - radius, x + radius, y + radius] : [x, y, radius, ...rest];
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  return [[left + Math.min(...xs), top + Math.min(...ys), left + Math.max(...xs), top + Math.max(...ys)]];
}

// The boxes that an element is drawn in, largest first: a link that wraps has one for each line.
function drawnBoxes(element) {
  if (element.localName === "area") return areaBoxes(element);
  const boxes = [...element.getClientRects()].map(boxOfRect).filter(isSizeable);
  if (boxes.length && styleOf(element).display !== "inline") return boxes;
  return [...boxes, ...innerBoxes(element)].sort((a, b) => areaOf(b) - areaOf(a));
}

function innerBoxes(element) {
  return childrenOf(element).filter((node) => isElement(node) && isLaidOut(node)).flatMap(drawnBoxes);
}

// The first of these boxes, or else the first part of one, that is in view and whose middle passes the test.
function exposedBox(boxes, view, test) {
  const shown = boxes.map((box) => cut(box, view)).filter(isSizeable).slice(0, 8);
  const passes = (box) => test(middleOf(box).map(Math.round));
  return shown.find(passes) ?? shown.flatMap((box) => [...partsOf(box)].slice(1)).find(passes);
}

// Whether a fixed layer lies over the whole page, so that scrolling would uncover nothing.
function isVeiled() {
  for (const element of document.elementsFromPoint(...middleOf(viewport()))) {
    const pinned = pinnedAncestor(element);
    if (!pinned) return false;
    const style = styleOf(pinned);
    const fills = areaOf(cut(boxOf(pinned), viewport())) > 0.9 * areaOf(viewport());
    if (fills && style.position === "fixed") return !(Number(style.zIndex) < 0);
  }
  return false;
}

// The open modal dialog, which makes all else inert. Its backdrop is hit wherever the dialog itself is not.
const modalDialog = () => closest(elementAt([0, 0]), (each) => each.matches("dialog:modal")) ??
  [...document.querySelectorAll("dialog:modal")].at(-1);
