// What shows in every view: the state of the server and the desktop, the Stop button, and a question that waits.

import { get, pause, post } from "./api.js";
import { confirmLoss } from "./dialogs.js";
import { fill, form, h, reporting } from "./dom.js";
import { isRunning, session, watch } from "./session.js";
import { worded } from "./wording.js";

// So that a click which was meant for what lay there before approves nothing.
const ARMING = 500;
const PROBE_EVERY = 2000;
const TROUBLE = {
  offline: "The server cannot be reached. Trying again…",
  unauthorized: "The server was restarted, and has a new token. Open the address that it printed.",
};
const byId = (id) => document.getElementById(id);

function presence() {
  if (session.link === "connecting") return ["plain", "Connecting"];
  if (session.link !== "online") return ["bad", "Disconnected"];
  const { approval, question, lost, rows } = session.state;
  if (approval || question) return ["warn", "Waiting for you"];
  if (rows) return ["busy", `Running: ${rows.done} of ${rows.total} rows`];
  if (isRunning()) return ["busy", "Running"];
  return lost ? ["bad", "Desktop lost"] : ["good", "Ready"];
}

export function resetDesktop() {
  const text = "Its programs are closed, with whatever they have not saved. The work folder stays.";
  confirmLoss("Start the desktop afresh?", text, "Reset", () => post("page/reset"));
}

function banner(label, content, controls) {
  const attributes = { role: "alertdialog", "aria-label": label, "aria-describedby": "question", tabindex: -1 };
  return h("section.banner.warn.row", attributes, h("div.grow", { id: "question" }, content), controls);
}

/** Sends one answer. If that fails, the buttons work again. */
function answering(path, buttons) {
  return async (body) => {
    for (const button of buttons()) button.disabled = true;
    await post(path, body).catch((error) => {
      for (const button of buttons()) button.disabled = false;
      throw error;
    });
  };
}

function approvalView({ id, step, why, values }) {
  const answer = reporting(answering(`approvals/${id}`, () => [approve, deny]));
  const deny = h("button", { onclick: () => answer({ approve: false }) }, "Deny");
  const approve = h("button.primary", { onclick: () => answer({ approve: true }), disabled: true }, "Approve");
  setTimeout(() => (approve.disabled = deny.disabled), ARMING);
  const filled = (piece, name = piece.slice(2, -1)) => (Object.hasOwn(values, name) ? h("mark", { title: piece }, values[name]) : piece);
  const shown = step.split(/((?<!\$)\$\{[^{}]*\})/).map((piece, odd) => (odd % 2 ? filled(piece) : piece));
  return banner("Approval", [h("h2", `Approval is needed, since ${why}.`), h("pre", shown)], h("div.row", deny, approve));
}

function questionView({ id, text }) {
  const answer = answering(`answers/${id}`, () => [send, decline]);
  const input = h("input.grow", { "aria-label": "Your answer", autocomplete: "off" });
  const decline = h("button", { type: "button", onclick: reporting(() => answer({ answer: null })) }, "Decline");
  const send = h("button.primary", "Answer");
  const controls = form("form.row.answer", () => answer({ answer: input.value }), (fault) => [input, decline, send, fault]);
  return banner("Question", [h("h2", "The run asks:"), h("p.summary", text)], controls);
}

function troubleView() {
  const { lost, can_take_over } = session.link === "online" && !isRunning() ? session.state : {};
  if (!lost) return TROUBLE[session.link] ?? "";
  return [h("span.grow", worded(lost)), can_take_over && h("button.small", { onclick: resetDesktop }, "Reset the desktop")];
}

/** Nothing else would notice a desktop that dies while no run and no picture needs it. */
async function keepProbing() {
  while (true) {
    await pause(PROBE_EVERY);
    if (!document.hidden && session.link === "online" && !isRunning()) await get("page/probe").catch(() => {});
  }
}

export function mountShell() {
  let asked, focusedBefore, troubled;
  function showQuestion({ approval, question }) {
    const waiting = approval ?? question;
    if (waiting?.id === asked) return;
    const place = byId("approval");
    const hadFocus = place.contains(document.activeElement) || document.activeElement === document.body;
    if (!asked) focusedBefore = document.activeElement;
    asked = waiting?.id;
    fill(place, approval ? approvalView(approval) : question && questionView(question));
    if (waiting) place.firstChild.focus();
    else if (hadFocus) focusedBefore.focus({ preventScroll: true });
  }

  byId("stop").addEventListener("click", reporting(() => post("stop")));
  watch(() => {
    const [tone, words] = presence();
    if (byId("presence").textContent !== words) fill(byId("presence"), words).className = tone;
    document.title = tone === "good" ? "gui-agent" : `${words} · gui-agent`;
    byId("stop").hidden = !isRunning();
    const now = `${session.link} ${words}`;
    if (now !== troubled) byId("offline").hidden = !fill(byId("offline"), troubleView()).firstChild;
    troubled = now;
    showQuestion(isRunning() ? session.state : {});
  });
  keepProbing();
}
