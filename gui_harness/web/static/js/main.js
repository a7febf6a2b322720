import { empty, fill, h } from "./dom.js";
import { session, stayConnected, watch } from "./session.js";
import { mountShell } from "./shell.js";
import { desktopView } from "./views/desktop.js";
import { flowView, flowsView } from "./views/flows.js";
import { memoryView } from "./views/memory.js";
import { runView } from "./views/run.js";
import { runsView } from "./views/runs.js";
import { sheetView } from "./views/sheet.js";

// Each section's view, the view of one item in it, and of one within that. `signal` aborts when the view is left.
const SECTIONS = new Map([
  ["", [desktopView]],
  ["runs", [runsView, runView]],
  ["flows", [flowsView, flowView, sheetView]],
  ["memory", [memoryView, memoryView]],
]);
const main = document.querySelector("main");
let leaving = new AbortController();
let failed = false;

async function build([section = "", item = "", within = ""], signal) {
  const view = SECTIONS.get(section)?.[within ? 2 : item ? 1 : 0];
  if (!view) throw new Error("There is no such page.");
  return view({ item: decodeURIComponent(item), within: decodeURIComponent(within), signal, refresh: show });
}

function failure(error) {
  const notice = empty("This cannot be shown", error.message, h("button", { onclick: show }, "Try again"));
  return h("div.page.stack", h("div.card", { role: "alert" }, notice));
}

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const path = location.hash.split("/").slice(1);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${path[0] ?? ""}` ? "page" : null;
  }
  const built = await build(path, signal).catch((error) => error);
  if (signal.aborted) return;
  failed = built instanceof Error;
  const hadFocus = main.contains(document.activeElement);
  fill(main, failed ? failure(built) : built);
  if (hadFocus) main.focus({ preventScroll: true });
}

addEventListener("hashchange", () => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  show().then(() => scrollTo(0, main.firstChild.dataset.scroll ?? 0));
});
// A view that keeps its place gives it as `data-scroll`.
history.scrollRestoration = "manual";
let link = session.link;
watch(() => {
  if (failed && session.link === "online" && link !== "online") show();
  link = session.link;
});
mountShell();
stayConnected();
show();
