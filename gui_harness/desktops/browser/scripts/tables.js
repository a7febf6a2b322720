// The rows that a table has in the document now, in view or not, and scrolling to make it draw the others.

const TABLE_CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const TICKS = "input[type=checkbox], input[type=radio], [role=checkbox], [role=switch]";
const LOADING = /^(loading|fetching|please wait)\b.{0,30}$/i;

function* partsMatching(element, selector, barrier) {
  for (const node of childrenOf(element)) {
    if (!isElement(node) || !isLaidOut(node)) continue;
    if (node.matches(selector)) yield node;
    else if (!barrier(node)) yield* partsMatching(node, selector, barrier);
  }
}

// A grid may be built around tables of its own, so only a cell hides the rows inside it.
function rowsIn(table) {
  const rows = [...partsMatching(table, "tr, [role=row]", (node) => node.matches(TABLE_CELLS))];
  return rows.filter((row) => styleOf(row).visibility === "visible" && cellsIn(row).length);
}

const cellsIn = (row) => [...partsMatching(row, TABLE_CELLS, () => false)];
const rowBox = (row) => (heightOf(boxOf(row)) ? boxOf(row) : boxOf(cellsIn(row)[0]));
const headsColumn = (cell) => cell.matches("[role=columnheader], th:not([scope=row], [role=rowheader])");

function isHeaderRow(row) {
  const cells = cellsIn(row);
  if (row.closest("thead") || cells.some((cell) => ariaRole(cell) === "columnheader")) return true;
  return cells.some(headsColumn) && cells.every((cell) => headsColumn(cell) || !tidy(cell.textContent));
}

// Libraries that keep the header in place put it in one table, and the rows in another right below.
function halvesOf(table) {
  const headOf = (each) => each && headersOf(each)[0]?.closest(TABLES);
  const width = (each) => cellsIn(rowsIn(each).at(-1) ?? each).length;
  const all = [...table.getRootNode().querySelectorAll(TABLES)];
  const next = all[all.indexOf(table) + 1];
  const [head, body] = headOf(next) === table ? [table, next] : [headOf(table), table];
  if (!head || head === body || holds(head, body)) return [table];
  const aligned = Math.abs(boxOf(head)[0] - boxOf(body)[0]) < 4 && boxOf(body)[1] - boxOf(head)[3] < 12;
  return aligned && Math.abs(width(head) - width(body)) <= 1 ? [head, body] : [table];
}

// `gap` is what parts a block from its neighbours.
function writtenIn(element, withFields, gap = " ") {
  if (element.matches(TICKS)) return withFields ? `\0${element.checked ?? ariaIs(element, "checked")}\0` : "";
  if (isFormField(element) || element.localName === "select") {
    if (!withFields || isMasked(element)) return "";
    return element.localName === "select" ? valueOf(element) : element.value;
  }
  if (element.localName === "br") return "\n";
  const style = styleOf(element);
  const forScreenReaders = style.position === "absolute" && widthOf(boxOf(element)) <= 1;
  if (style.visibility !== "visible" || forScreenReaders || ariaIs(element, "hidden")) return "";
  const keepsSpaces = /^(pre|break)/.test(style.whiteSpace);
  const part = (node) => {
    if (isText(node)) return keepsSpaces ? node.data.replaceAll(" ", "\xa0") : node.data.replace(/[ \t\r\n]+/g, " ");
    return isElement(node) && isLaidOut(node) ? writtenIn(node, withFields, gap) : "";
  };
  const text = childrenOf(element).map(part).join("");
  const apart = /^(inline|table-cell)/.test(style.display) ? " " : gap;
  return isInline(style) ? text : apart + text + apart;
}

// A tick or a picture speaks for a cell only where no words do.
function cellText(cell, withFields = true, gap = " ") {
  const written = writtenIn(cell, withFields, gap);
  const words = written.replace(/\0\w+\0|[\u00ad\u200b\ue000-\uf8ff]/g, "").replace(/ +/g, " ").replace(/ ?\n ?/g, "\n");
  const otherwise = () => written.match(/\0(\w+)\0/)?.[1] ?? tidy(cell.querySelector("img[alt]")?.alt);
  return (words.replaceAll("\xa0", " ").trim() || otherwise()).toWellFormed();
}

// Each row's texts by column. A cell that spans rows stands in them all, and a header also in all its columns.
function laidOut(rows, asHeader) {
  const texts = rows.map(() => ({}));
  rows.forEach((row, place) => {
    let column = 0;
    for (const cell of cellsIn(row)) {
      const span = (name) => Number(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`)) || 1;
      while (column in texts[place]) column++;
      if (Number(cell.ariaColIndex) > 0) column = cell.ariaColIndex - 1;
      const text = cellText(cell, !asHeader);
      for (let across = 0; across < Math.min(span("colspan"), 1000); across++, column++) {
        for (const each of texts.slice(place, place + span("rowspan"))) each[column] = across && !asHeader ? "" : text;
      }
    }
  });
  return texts;
}

function scrollerOf(row, table, across) {
  const scrolls = (each) => {
    const overflow = across ? styleOf(each).overflowX : styleOf(each).overflowY;
    const spare = across ? each.scrollWidth - each.clientWidth : each.scrollHeight - each.clientHeight;
    return spare > 2 && (/auto|scroll/.test(overflow) || (overflow === "hidden" && holds(table, each) && spare > 20));
  };
  const found = closest(parentOf(row), (each) => each === document.documentElement || scrolls(each));
  const isPage = found === document.body && styleOf(document.documentElement).overflowY === "visible";
  return !found || isPage || found === document.documentElement ? document.scrollingElement : found;
}

function anatomy(id) {
  const node = nodeOf(id);
  if (!node || !isElement(node) || !node.matches(TABLES)) return null;
  const halves = halvesOf(node);
  const all = halves.flatMap(rowsIn).filter((row) => !row.closest("tfoot"));
  const isBold = (row) => [...textNodes(row)].every((text) => !tidy(text.data) || styleOf(parentOf(text)).fontWeight >= 600);
  let count = all.findIndex((row) => !isHeaderRow(row));
  if (count < 0) count = all.length;
  if (!count && all.length > 1 && tidy(all[0].textContent) && isBold(all[0]) && !isBold(all[1])) count = 1;
  const heads = all.slice(0, count).filter((row) => halves.length === 1 || holds(halves[0], row));
  const wide = heads.some((row) => cellsIn(row).length > 1);
  // Spacers stand for the rows that are not drawn. A header may be repeated further down.
  const isSpacer = (row) =>
    heightOf(rowBox(row)) < 3 || ariaIs(row, "hidden") || (wide && cellsIn(row).length === 1 && !cellText(row));
  const repeats = (row) => heads.some((head) => tidy(head.textContent) === tidy(row.textContent));
  const body = all.slice(count).filter((row) => !isSpacer(row) && !(isHeaderRow(row) && repeats(row)));
  const table = halves.at(-1);
  const tops = new Map(body.map((row) => [row, rowBox(row)[1]]));
  body.sort((one, other) => tops.get(one) - tops.get(other));
  return { table, heads, body, wide, scroller: scrollerOf(body.at(-1) ?? table, table, false) };
}

const topOf = (scroller) => (scroller === document.scrollingElement ? 0 : boxOf(scroller)[1] + scroller.clientTop);

function isLoading(table, scroller) {
  const around = scroller !== document.scrollingElement && holds(scroller, table) ? scroller : parentOf(table) ?? table;
  if (closest(table, (each) => ariaIs(each, "busy")) || table.querySelector("[aria-busy=true]")) return true;
  const isValue = (text) => {
    const row = closest(text, (each) => isElement(each) && each.matches("tr, [role=row]"));
    return row && tidy(row.textContent) !== tidy(text.data);
  };
  const shows = (text) => parentOf(text).checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const says = (text) => LOADING.test(tidy(text.data)) && /(\.\.\.|…|^loading|more)$/i.test(tidy(text.data));
  return [...textNodes(around)].some((text) => says(text) && shows(text) && !isValue(text));
}

function tableView(id) {
  const found = anatomy(id);
  if (!found) return null;
  const { table, heads, wide, scroller } = found;
  // One cell across an otherwise empty table says that there is nothing in it.
  const isNotice = found.body.length === 1 && wide && cellsIn(found.body[0]).length === 1;
  const body = isNotice ? [] : found.body;
  const origin = topOf(scroller) - scroller.scrollTop;
  const texts = laidOut(body, false);
  const rows = body.map((row, place) => ({
    node: idOf(row), cells: texts[place], top: rowBox(row)[1] - origin, height: heightOf(rowBox(row)),
    index: Number(row.ariaRowIndex ?? cellsIn(row)[0].ariaRowIndex) || null,
  }));
  const stated = (name) => Math.max(0, Number(table.closest(`[aria-${name}]`)?.getAttribute(`aria-${name}`)) || 0);
  // Where the rows end, by the room that is kept for them.
  const holder = holds(table, scroller) ? scroller : table;
  const footer = holder.querySelector("tfoot");
  const end = holder === scroller ? scroller.scrollHeight : boxOf(table)[3] - origin;
  return {
    header: laidOut(heads, true), rows, rowCount: stated("rowcount"), columnCount: stated("colcount"),
    end: scroller.scrollTop ? end - (footer ? heightOf(boxOf(footer)) : 0) : 0,
    scrolled: scroller.scrollTop, loading: isLoading(table, scroller),
  };
}

// `way` is "down", "left", "right", or a place to go back to. Says whether anything moved.
function scrollTable(id, way) {
  const found = anatomy(id);
  if (!found) return false;
  const { table, body } = found;
  const across = way === "left" || way === "right";
  // Pinned columns lie outside what scrolls sideways.
  const sideways = () => body.map((row) => scrollerOf(row, table, true)).find((each) => each !== document.scrollingElement);
  const scroller = across ? sideways() ?? document.scrollingElement : found.scroller;
  const before = [scroller.scrollLeft, scroller.scrollTop].join();
  const last = rowBox(body.at(-1) ?? rowsIn(table).at(-1) ?? table);
  // The last row stays in view, to join the next ones to.
  const down = Math.max(0, last[1] - topOf(scroller) - Math.min(2 * heightOf(last), scroller.clientHeight / 2));
  const places = {
    down: { top: scroller.scrollTop + down },
    left: { left: 0 },
    right: { left: scroller.scrollLeft + 0.7 * scroller.clientWidth },
  };
  scroller.scrollTo({ ...(places[way] ?? { top: way }), behavior: "instant" });
  return before !== [scroller.scrollLeft, scroller.scrollTop].join();
}
