// A flow over the rows of an uploaded sheet.

import { download, get, post, put, remove } from "../api.js";
import { confirmBlanks, confirmLoss } from "../dialogs.js";
import { fill, form, h, reporting } from "../dom.js";
import { count, dotted, statusBadge } from "../format.js";
import { isFree, session, watch } from "../session.js";
import { pictures, shotView } from "../shots.js";
import { tableView } from "../tables.js";
import { variableFields } from "../variables.js";
import { worded } from "../wording.js";

// A request may have 2,000,000 bytes, and the file goes in base64.
const MOST_BYTES = 1_400_000;
const part = encodeURIComponent;
const sheetsPath = (flow) => `page/flows/${part(flow)}/sheets`;
export const sheetLink = (flow, sheet) => `#/flows/${part(flow)}/${part(sheet)}`;

async function upload(flow, file) {
  if (file.size > MOST_BYTES) throw new Error(`“${file.name}” is over the limit of 1.4 MB. Split it.`);
  const data = btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
  const send = (replace) => put(`${sheetsPath(flow)}/${part(file.name)}`, { data, replace });
  try {
    await send(false);
  } catch (error) {
    if (error.reason !== "exists") throw error;
    const text = "The new file takes its place. Rows that were run are recognised, and are not run again.";
    if (!(await confirmLoss(`Replace “${file.name}”?`, text, "Replace", () => send(true)))) return;
  }
  location.hash = sheetLink(flow, file.name);
}

/** A flow's sheets, and the way to add one. */
export async function sheetsView(flow) {
  const { sheets } = await get(sheetsPath(flow));
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods", hidden: true });
  const chosen = () => upload(flow, file.files[0]).finally(() => (file.value = ""));
  file.addEventListener("change", reporting(chosen));
  return h(
    "section.card.padded.stack",
    h("h2", "Rows"),
    h("p.soft", "Run the flow for each row of a sheet. Its columns give the variables."),
    sheets.length && h("ul.stack", sheets.map((name) => h("li", h("a", { href: sheetLink(flow, name) }, name)))),
    h("div.row", h("button", { onclick: () => file.click() }, "Upload a sheet"), file),
  );
}

function matchView({ variables, matched, columns, first_row }) {
  const example = (name) => first_row[columns.indexOf(matched[name])];
  const rows = variables.map((name) =>
    name in matched ? [`\${${name}}`, matched[name], example(name)] : [`\${${name}}`, "no column", "one value for every row"],
  );
  const unused = columns.filter((name) => !Object.values(matched).includes(name));
  return [
    tableView("Variables and columns", ["Variable", "Column", "In the first row"], rows),
    unused.length && h("p.soft", `Not used: ${unused.join(", ")}`),
  ];
}

function lastScreenshot(id, signal) {
  const place = h("div");
  if (!id) return fill(place, h("p.soft", "The server ended during this row, so look for its run under Runs."));
  get(`runs/${id}`).then(
    ({ steps }) => {
      const shot = steps.findLast((step) => step.after)?.after;
      fill(place, shot && shotView(pictures(id, signal), "The last screenshot", shot));
    },
    () => fill(place, h("p.soft", "Its run has been deleted.")),
  );
  return place;
}

function troubleView(row, retry, signal) {
  const values = Object.entries(row.variables).map(([name, value]) => `${name}: ${value}`);
  return h(
    "li.trouble",
    h(
      "div.stack",
      h("div.row", h("h3", `Row ${row.number}`), statusBadge(row)),
      h("p.soft", dotted(...values)),
      h("p.summary", worded(row.summary)),
      h(
        "div.row",
        h("button.small.starts", { onclick: reporting(() => retry(row)), "aria-label": `Retry row ${row.number}` }, "Retry"),
        row.run && h("a.button.small", { href: `#/runs/${row.run}` }, "Open the run"),
      ),
    ),
    lastScreenshot(row.run, signal),
  );
}

export async function sheetView({ item: flow, within: name, signal }) {
  const path = `${sheetsPath(flow)}/${part(name)}`;
  let sheet = await get(path);
  const constants = variableFields(sheet.values);
  const [matches, troubles] = [h("div.stack"), h("ul.card.list")];
  const [bar, tally, ending] = [h("progress", { "aria-label": "Rows" }), h("p", { role: "status" }), h("p.note.warn")];
  const start = h("button.primary.starts");
  const save = reporting(() => download(`${path}/results`, `${name.replace(/\.[^.]*$/, "")}.results.csv`));
  const results = h("button", { type: "button", onclick: save }, "Download the results");
  const strict = h("input", { type: "checkbox" });
  const heading = h("h2");
  const drawn = new Map();

  async function run(more = {}) {
    if (!(await confirmBlanks(constants.values()))) return;
    const send = (resume) => post(`${path}/run`, { variables: constants.values(), resume, strict: strict.checked || null, ...more });
    await send(false).catch((error) => {
      if (error.reason !== "changed") throw error;
      return confirmLoss("Go on despite the change?", error.message, "Go on", () => send(true));
    });
  }

  async function retry({ number, touched }) {
    const text = "Input was sent for it before, so some of its work may be done already. Look at the program first.";
    if (!touched || (await confirmLoss(`Run row ${number} again?`, text, "Run it again"))) await run({ row: number });
  }

  function draw() {
    const { counts, total, error, trouble, waiting } = sheet;
    const ended = Object.values(counts).reduce((sum, each) => sum + each, 0);
    fill(matches, error ? h("p.note.bad", worded(error)) : matchView(sheet));
    constants.show(error ? [] : sheet.variables.filter((each) => !(each in sheet.matched)));
    Object.assign(bar, { max: total || 1, value: ended });
    fill(tally, dotted(`${ended} of ${count(total, "row")}`, ...Object.entries(counts).map(([status, n]) => `${n} ${status}`)));
    fill(ending, worded(sheet.ending));
    fill(start, ended ? `Go on with ${count(waiting, "row")}` : `Run ${count(total, "row")}`).hidden = !waiting;
    results.hidden = !ended;
    const needing = sheet.trouble_count;
    fill(heading, `${count(needing, "row")} ${needing === 1 ? "needs" : "need"} a person`, needing > trouble.length && `: the first ${trouble.length}`);
    heading.hidden = troubles.hidden = !needing;
    // A row's view is kept for as long as it stands as it did, with its screenshot.
    const key = (row) => `${row.number} ${row.run}`;
    for (const row of trouble) if (!drawn.has(key(row))) drawn.set(key(row), troubleView(row, retry, signal));
    fill(troubles, trouble.map((row) => drawn.get(key(row))));
  }

  const onclick = () =>
    confirmLoss("Delete this sheet?", "Its results go too, and with them the record of which rows were run.", "Delete", async () => {
      await remove(path);
      location.hash = `#/flows/${part(flow)}`;
    });
  const controls = h("div.row", h("label.choice.grow", strict, "Strict"), results, start);
  const node = h(
    "div.page.stack",
    h("a.back", { href: `#/flows/${part(flow)}` }, `← ${flow}`),
    h("div.row", h("h1.grow", name), h("button", { onclick }, "Delete")),
    form("form.card.padded.stack", () => run(), (fault) => [matches, constants.node, bar, tally, ending, controls, fault]),
    heading,
    troubles,
  );

  let seen = session.rowNews;
  let loading = false;
  async function follow() {
    for (const button of node.querySelectorAll(".starts")) button.disabled = !isFree();
    if (loading || seen === session.rowNews) return;
    [seen, loading] = [session.rowNews, true];
    sheet = await get(path).catch(() => sheet);
    loading = false;
    draw();
    follow();
  }
  draw();
  watch(follow, signal);
  return node;
}
