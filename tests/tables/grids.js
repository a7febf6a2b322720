// Tables as libraries build them. `rows` is set by the page.
const COLUMNS = ["Number", "Customer", "Total"];
const make = (tag, more = {}, ...children) => {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(more)) element.setAttribute(name, value);
  element.append(...children);
  return element;
};
const tr = (cells, tag = "td") => make("tr", { style: "height:30px" }, ...cells.map((text) => make(tag, {}, text)));
const head = () => make("thead", {}, tr(COLUMNS, "th"));

// Only the rows in view exist, and their nodes are used again.
function virtual({ numbered = false, late = 0, upTo = Infinity } = {}) {
  const line = (role) => make("div", { role: "row" }, ...COLUMNS.map((text) => make("span", { role }, text)));
  const pool = Array.from({ length: 12 }, () => line("gridcell"));
  const view = make("div", { style: "height:300px;overflow:auto" });
  view.append(make("div", { style: `position:relative;height:${rows.length * 30}px` }, ...pool));
  const counted = numbered ? { "aria-rowcount": rows.length + 1 } : {};
  document.body.append(make("div", { role: "grid", ...counted }, line("columnheader"), view));
  const draw = () => {
    const first = Math.min(Math.floor(view.scrollTop / 30), rows.length - pool.length, upTo);
    pool.forEach((row, place) => {
      row.style = `position:absolute;height:30px;top:${(first + place) * 30}px`;
      if (numbered) row.ariaRowIndex = first + place + 2;
      rows[first + place].forEach((text, column) => (row.children[column].textContent = text));
    });
  };
  view.onscroll = () => setTimeout(draw, late);
  draw();
}

// More rows are fetched when the end comes into view.
function endless(delay) {
  const [body, note] = [make("tbody"), make("p", { style: "height:20px" })];
  document.body.append(make("div", {}, make("table", {}, head(), body), note));
  const more = () => body.append(...rows.slice(body.rows.length, body.rows.length + 30).map((each) => tr(each)));
  more();
  new IntersectionObserver(([seen]) => {
    if (!seen.isIntersecting || body.rows.length === rows.length) return;
    note.textContent = "Loading…";
    setTimeout(() => (more(), (note.textContent = "")), delay);
  }).observe(note);
}

// `end` is what Next does on the last page.
function paged({ size = 10, end = "disabled", counter = true, breaksAt = -1, grows = false } = {}) {
  const [body, next, label] = [make("tbody"), make("button", {}, "Next"), make("span")];
  document.body.append(make("table", {}, head(), body), make("p", {}, label, " ", next));
  const pages = Math.ceil(rows.length / size);
  let page = 0;
  const draw = () => {
    body.replaceChildren(...rows.slice(grows ? 0 : page * size, (page + 1) * size).map((each) => tr(each)));
    label.textContent = counter ? `Page ${page + 1} of ${pages}` : "";
    next.disabled = end === "disabled" && page === pages - 1;
    next.hidden = end === "gone" && page === pages - 1;
  };
  next.onclick = () => {
    if (page === breaksAt) return;
    page = end === "wraps" ? (page + 1) % pages : Math.min(page + 1, pages - 1);
    draw();
  };
  draw();
}
