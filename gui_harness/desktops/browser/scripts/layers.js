// What a page lays over itself: its dialogs, and its open menus and lists. The caller makes windows of them.

const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
const MENUS = "[role=menu], [role=listbox]";
const OPENERS = "[aria-expanded=true]";

function* queryDeep(selector, root = document) {
  yield* root.querySelectorAll(selector);
  for (const host of root.querySelectorAll("*")) if (shadowOf(host)) yield* queryDeep(selector, shadowOf(host));
}

const isDrawn = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
const floats = (element) => ["absolute", "fixed"].includes(styleOf(element).position);
const shownBox = (element) => cut(boxOf(element), viewport());
const isExposed = (element) =>
  Boolean(exposedBox([boxOf(element)], viewport(), (point) => holds(element, elementAt(point))));

// The floating box that holds little else than this element. One along a side of the view is a side bar.
function panelOf(element) {
  const panel = element && closest(element, floats);
  if (!panel || !isDrawn(panel)) return null;
  const box = boxOf(panel);
  const docked = (box[0] <= 0 || box[2] >= document.documentElement.clientWidth) &&
    (heightOf(box) > innerHeight / 2 || widthOf(box) > innerWidth / 2);
  // A list that draws only the options in view may have a stand-in of no size for screen readers.
  const fills = !isSizeable(boxOf(element)) || areaOf(cut(boxOf(element), box)) > 0.4 * areaOf(box);
  return fills && !docked && isExposed(panel) ? panel : null;
}

function panelOpenedBy(opener) {
  const ids = (opener.getAttribute("aria-controls") ?? opener.getAttribute("aria-owns"))?.trim().split(/\s+/);
  const next = opener.nextElementSibling;
  const inner = [...opener.children].find((each) => floats(each) && each.querySelector(MENUS));
  const follows = inner ?? (next && floats(next) && !floats(opener) ? next : null);
  const panel = panelOf(ids ? opener.getRootNode().getElementById(ids[0]) : follows);
  return panel && !holds(panel, opener) && isDrawn(opener) ? panel : null;
}

// With no control that says so, a menu is taken to be open when it casts a shadow on something.
function raisedPanelOf(menu) {
  const panel = isDrawn(menu) && panelOf(menu);
  if (!panel || !holds(panel, closest(menu, (each) => styleOf(each).boxShadow !== "none"))) return null;
  const under = document.elementsFromPoint(...middleOf(shownBox(panel)));
  return under.some((each) => !holds(each, panel) && !holds(panel, each)) ? panel : null;
}

const alphaOf = ({ backgroundColor, opacity }) => (backgroundColor.match(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/)?.[1] ?? 1) * opacity;

// A see-through layer over the whole page, with a solid panel of controls on it, is a dialog whatever its role is.
function overlayPanel() {
  const fills = (element) => areaOf(shownBox(element)) > 0.9 * areaOf(viewport());
  const isVeil = (element) => {
    const style = styleOf(element);
    return fills(element) && closest(element, floats) && ((alphaOf(style) > 0 && alphaOf(style) < 0.95) || style.backdropFilter !== "none");
  };
  const isPanel = (element) => !fills(element) && alphaOf(styleOf(element)) > 0.9 && tidy(element.textContent) && element.querySelector(OPERABLE);
  const corners = [[2, 2], [innerWidth - 20, innerHeight - 20]];
  const veil = corners.map(elementAt).map((top) => closest(top, (each) => isVeil(each) || !fills(each))).find((each) => each && isVeil(each));
  if (!veil) return null;
  for (const [across, down] of [[0.5, 0.5], [0.5, 0.3], [0.5, 0.15], [0.9, 0.5], [0.1, 0.5], [0.5, 0.9]]) {
    const stack = document.elementsFromPoint(across * innerWidth, down * innerHeight);
    const panel = stack.slice(0, Math.max(0, stack.indexOf(veil))).findLast(isPanel);
    if (panel) return panel;
  }
  return null;
}

// With no such layer, it must float in the middle or have the keyboard, and have a cross in its upper corner.
function closablePanel(focused) {
  const isRaised = (each) => styleOf(each).position === "fixed" || (floats(each) && Number(styleOf(each).zIndex) > 0);
  for (const start of [focused, ...[0.5, 0.3].map((down) => elementAt([innerWidth / 2, down * innerHeight]))]) {
    const panel = start && closest(start, (each) => isRaised(each) && heightOf(boxOf(each)) > 80);
    if (!panel || panelOf(panel) !== panel || alphaOf(styleOf(panel)) < 0.9 || !panel.querySelector(OPERABLE)) continue;
    const [left, top, right] = boxOf(panel);
    const isInCorner = (box) => isSizeable(box) && box[0] > Math.max(left, right - 64) && box[3] < top + 64;
    if ([...panel.querySelectorAll("*")].some((each) => isInCorner(boxOf(each)) && isCross(each))) return panel;
  }
  return null;
}

// Where two overlap, the one that is hit there is the higher. Elsewhere, a covered one is the lower.
function byHeight(one, other) {
  const shared = cut(shownBox(one), shownBox(other));
  const hit = isSizeable(shared) && closest(elementAt(middleOf(shared)), (each) => each === one || each === other);
  return hit ? (hit === one ? 1 : -1) : isExposed(one) - isExposed(other);
}

// From the lowest to the highest. A dialog is `active` when it is modal or has the keyboard.
function pageLayers() {
  const [dialogs, panels, focused] = [[], new Set(), focusedElement()];
  for (const element of queryDeep([DIALOGS, MENUS, OPENERS].join())) {
    if (element.matches(OPENERS)) panels.add(panelOpenedBy(element));
    if (element.matches(MENUS)) panels.add(raisedPanelOf(element));
    if (element.matches(DIALOGS) && isDrawn(element) && isSizeable(shownBox(element))) dialogs.push(element);
  }
  const bare = overlayPanel();
  const isNew = (panel, known) => panel && !known.some((each) => each && (holds(each, panel) || holds(panel, each)));
  if (isNew(bare, dialogs)) dialogs.push(bare);
  const closable = closablePanel(focused);
  if (isNew(closable, [...dialogs, ...panels])) dialogs.push(closable);
  dialogs.sort(byHeight);
  const veiled = dialogs.length > 0 && isVeiled();
  const layers = dialogs.map((element) => {
    const modal = veiled || element === bare || element.matches(":modal, [aria-modal=true]");
    const isUnrivalled = element === closable && !(focused && (isFormField(focused) || focused.isContentEditable));
    const active = (modal || isUnrivalled || holds(element, focused)) && isExposed(element);
    return { element, kind: "dialog", title: containerOf(element, "dialog")[1], active };
  });
  const menus = [...panels].filter((panel) => panel && !dialogs.some((dialog) => holds(panel, dialog)));
  layers.push(...menus.map((element) => ({ element, kind: "popup", title: "", active: true })));
  return layers.map((layer) => ({ ...layer, id: idOf(layer.element), box: shownBox(layer.element) }));
}

// The id of the active layer that an item lies in or over.
function layerOf(item, layers) {
  const [x, y] = middleOf(item.box);
  const isIn = ({ element, box }) => (item.away ? holds(element, nodeOf(item.id)) : meets(box, [x, y, x, y]));
  return layers.findLast((layer) => layer.active && isIn(layer))?.id;
}
