// The token lives in this origin's storage, which other ports cannot read. A cookie would go to all of them.

import { worded } from "./wording.js";

const KEY = "gui-agent-token";
const given = new URLSearchParams(location.search).get("token");
if (given) history.replaceState(null, "", `/${location.hash}`);

function stored(value) {
  try {
    if (value) localStorage.setItem(KEY, value);
    return localStorage.getItem(KEY);
  } catch {
    return null; // The browser forbids storage, so the token lasts until a reload.
  }
}
stored(given);

export class Refusal extends Error {
  constructor({ reason, error }) {
    super(worded(error));
    this.reason = reason;
  }
}

export async function request(path, { method = "GET", body, headers = {}, signal } = {}) {
  const response = await fetch(`/api/${path}`, {
    method,
    signal,
    body: body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${stored() ?? given}`, "Content-Type": "application/json", ...headers },
    referrerPolicy: "same-origin",
  }).catch(() => {
    throw new Refusal({ reason: "offline", error: "The server cannot be reached." });
  });
  if (response.status < 400) return response;
  const unexplained = { reason: "error", error: "The server failed. Its terminal has the details." };
  throw new Refusal(await response.json().catch(() => unexplained));
}

async function json(path, options) {
  const response = await request(path, options);
  return response.status === 204 ? null : response.json();
}

export const get = (path) => json(path);
export const post = (path, body) => json(path, { method: "POST", body });
export const put = (path, body) => json(path, { method: "PUT", body });
export const remove = (path) => json(path, { method: "DELETE" });
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A link cannot send the token, so the file is fetched first. */
export async function download(path, name) {
  const href = URL.createObjectURL(await (await request(path)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Three of the server's heartbeats.
const SILENCE = 45_000;

/** Yields the events in the batches in which they come. `EventSource` cannot send the token in a header. */
export async function* events() {
  const watchdog = new AbortController();
  const { body } = await request("events", { signal: watchdog.signal });
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (true) {
    const timer = setTimeout(() => watchdog.abort(), SILENCE);
    const { value, done } = await reader.read().finally(() => clearTimeout(timer));
    if (done) return;
    const messages = (rest + value).split("\n\n");
    rest = messages.pop();
    yield messages.filter((message) => message.startsWith("data:")).map((message) => JSON.parse(message.slice(5)));
  }
}
