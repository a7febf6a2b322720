// What a thing is part of, where the page gives that no name: its column, and its card, item or section.

const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
const COLUMN_HEADERS = "[role=columnheader], thead > tr > *, tr:not(:has(> td:not(:empty))) > th:not([scope=row])";
const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
const UNITS = "li, tr, article, section, fieldset, form, details, dialog, [role=listitem], [role=row], [role=group]";
const DEEPEST_WRAPPING = 4;

// A table that scrolls under its headers is often two tables: one of the headers, and then one of the rows.
function headersOf(table) {
  const own = [...table.querySelectorAll(COLUMN_HEADERS)].filter((each) => each.closest(TABLES) === table);
  const drawn = own.filter((each) => isSizeable(boxOf(each)) && tidy(each.textContent));
  if (drawn.length) return drawn;
  let outer = table.parentElement;
  for (let depth = 0; outer && depth < DEEPEST_WRAPPING; depth++, outer = outer.parentElement) {
    const tables = [...outer.querySelectorAll(TABLES)];
    const before = tables[tables.indexOf(table) - 1];
    if (before) return before.querySelector("tbody td, [role=cell], [role=gridcell]") ? [] : headersOf(before);
  }
  return [];
}

// The names of the headers over a cell. `known` keeps each table's headers for the length of a scan.
function columnsOf(cell, known) {
  const table = closest(cell, (each) => each.matches(TABLES));
  if (!table) return [];
  if (!known.has(table)) {
    const headers = headersOf(table);
    const isLone = (header) => header.colSpan > 1 && header.parentElement.children.length === 1;
    const named = headers.filter((each) => !isLone(each)).map((each) => [boxOf(each), headerName(each)]);
    known.set(table, { headers: new Set(headers), named: named.filter(([, name]) => name) });
  }
  const { headers, named } = known.get(table);
  const box = boxOf(cell);
  const over = named.filter(([[left, , right]]) => left - 4 <= box[0] && box[2] <= right + 4);
  return headers.has(cell) ? [] : [...new Set(over.map(([, name]) => name))].map((name) => ["column", name]);
}

function headerName(header) {
  const shown = [...textNodes(header)].filter((node) => !isLigature(parentOf(node)) && isSizeable(boxOf(parentOf(node))));
  return tidy(shown.map((node) => node.data).join(" "), 80);
}

function isUnit(element) {
  const style = styleOf(element);
  const framed = style.boxShadow !== "none" || [style.borderLeftWidth, style.borderTopWidth, style.borderRightWidth].every(parseFloat);
  const shape = (each) => [each, ...each.children].map((part) => `${part.localName}.${part.classList[0] ?? ""}`).join();
  const isTwin = (other) => other && element.children.length > 1 && shape(other) === shape(element);
  return framed || element.matches(UNITS) || isTwin(element.previousElementSibling) || isTwin(element.nextElementSibling);
}

// The boxes around a node, out to the first that stands for one thing. A heading's ends at the next heading like it.
function surroundingsOf(node) {
  const start = closest(node, isElement);
  const heading = closest(start, (each) => each.matches(HEADINGS));
  const rank = (each) => Number(each.ariaLevel ?? each.localName[1]);
  const boxes = [];
  for (let outer = parentOf(heading ?? node); outer && outer !== document.documentElement; outer = parentOf(outer)) {
    const box = boxOf(outer);
    const peers = heading ? [...outer.querySelectorAll(HEADINGS)].filter((each) => isDrawn(each) && rank(each) <= rank(heading)) : [];
    if (peers.length > 1 || (heading && outer === document.body)) {
      const [, top, , bottom] = boxOf(heading);
      const tops = peers.map((each) => boxOf(each)[1]);
      const isBeside = tops.filter((each) => Math.abs(each - top) < 4).length > 1;
      return isBeside ? boxes : [...boxes, [box[0], top, box[2], Math.min(box[3], ...tops.filter((each) => each >= bottom))]];
    }
    boxes.push(box);
    if (isUnit(outer) && tidy(outer.textContent) !== tidy(node.textContent) || (isUnit(outer) && outer.querySelector(`${OPERABLE}, svg, i`))) return boxes;
  }
  return [];
}
