import { get } from "../api.js";
import { empty, h, reporting } from "../dom.js";
import { dotted, moment, oneLine, runTitle, statusBadge, totals } from "../format.js";
import { session, watch } from "../session.js";

function row(run) {
  return h(
    "li",
    h(
      "a",
      { href: `#/runs/${run.id}` },
      h("span.status", statusBadge(run)),
      h(
        "div.grow",
        h("p.title.clipped", oneLine(runTitle(run))),
        h("p.soft.clipped", dotted(totals(run), run.status === "failed" && run.reason?.replaceAll("_", " "))),
      ),
      h("span.figure", moment(run.started)),
    ),
  );
}

/** Draw a view again when a run starts or ends. */
export function refreshWithRuns({ signal, refresh }, matters = () => true) {
  let seen;
  watch(() => {
    const now = session.state?.run;
    if (seen !== undefined && now !== seen && matters(seen)) refresh();
    seen = now;
  }, signal);
}

// How far the list was unfolded and scrolled, for the way back to it.
const place = { oldest: "", scroll: 0 };

export async function runsView(view) {
  refreshWithRuns(view);
  const list = h("ul.list.card");
  const more = h("button.more", { onclick: reporting(loadOlder) }, "Show older runs");
  let before = "";

  async function load() {
    more.disabled = true;
    const page = await get(before ? `runs?before=${before}` : "runs").finally(() => (more.disabled = false));
    list.append(...page.runs.map(row));
    before = page.runs.at(-1)?.id;
    more.hidden = !page.more;
  }

  async function loadOlder() {
    await load();
    place.oldest = before;
  }

  do await load();
  while (place.oldest && before > place.oldest && !more.hidden);
  view.signal.addEventListener("abort", () => list.isConnected && (place.scroll = scrollY));
  const start = h("a.button", { href: "#/" }, "Give a task");
  const none = empty("No runs yet", "Every run is kept here with its screenshots, wherever it was started.", start);
  return h("div.page.stack", { "data-scroll": place.scroll }, h("h1", "Runs"), list.firstChild ? [list, more] : h("div.card", none));
}
