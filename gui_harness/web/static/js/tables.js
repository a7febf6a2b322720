// The tables that a run read.

import { download, get } from "./api.js";
import { openDialog } from "./dialogs.js";
import { h, reporting } from "./dom.js";
import { count } from "./format.js";

const MOST_SHOWN = 500;

export function tableView(label, columns, rows) {
  const cells = (tag, row) => h("tr", row.map((cell) => h(tag, cell)));
  const table = h("table", h("thead", cells("th", columns)), h("tbody", rows.map((row) => cells("td", row))));
  return h("div.table", { tabindex: 0, role: "group", "aria-label": label }, table);
}

export function tablesView(run) {
  const path = (name) => `page/runs/${run.id}/table?name=${encodeURIComponent(name)}`;
  async function show(name) {
    const { columns, rows } = await get(path(name));
    const save = (kind) => reporting(() => download(`${path(name)}&kind=${kind}`, `${name}.${kind}`));
    const saveAs = (kind) => h("button.small", { onclick: save(kind) }, kind.toUpperCase());
    openDialog("dialog.card.wide.fitted", name, (close) =>
      h(
        "div.stack",
        h("div.row", h("h2.grow", `${name}: ${count(rows.length, "row")}`), h("button.small", { onclick: close }, "Close")),
        tableView(name, columns, rows.slice(0, MOST_SHOWN)),
        rows.length > MOST_SHOWN && h("p.soft", `These are the first ${MOST_SHOWN}. A download has them all.`),
        h("div.row", h("span.soft.grow", "Download as"), ["csv", "xlsx", "json"].map(saveAs)),
      ),
    );
  }
  const names = Object.keys(run.tables ?? {});
  const button = (name) => h("button.small", { onclick: reporting(() => show(name)) }, `Table: ${name}`);
  return names.length > 0 && h("div.row", names.map(button));
}
