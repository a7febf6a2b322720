// What is being written: a task, or a flow from the list. It outlives a reload.

import { get, post, put } from "./api.js";
import { confirmBlanks, confirmLoss } from "./dialogs.js";
import { Editor } from "./editor.js";
import { tell } from "./session.js";

const KEY = "gui-agent-draft";
// Lines that hold pictures, which nobody can read. They stay out of the editor.
const PICTURES = /\n*(?:^#pictures:.*\n?)+\s*$(?![^])/im;
const CHECK_AFTER = 200;

/** This tab's own, or else the last of any tab, as after a restart of the server. */
function restored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export const draft = {
  text: "",
  // The text as it was last saved, or for a task last run. Replacing that loses nothing.
  kept: "",
  // A flow's name, its revision when it was opened or saved, and its lines of pictures.
  flow: null,
  checks: "",
  // The limits and switches that are set, by their names in the API.
  options: {},
  values: {},
  // The id of the last run that was started with these values.
  ran: null,
  ...restored(),
};
// What the server's parser makes of the text.
export const parsed = { text: null, steps: [], variables: [], error: null, for_model: false };
let timer;

export const editor = new Editor({ label: "Task", onchange: edited, variables: () => parsed.variables });
editor.text = draft.text;

export function store() {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(draft));
    localStorage.setItem(KEY, JSON.stringify({ ...draft, options: {}, values: {}, ran: null }));
  } catch {
    // The browser forbids storage, or it is full.
  }
}

export function edited() {
  draft.text = editor.text;
  store();
  clearTimeout(timer);
  timer = setTimeout(() => check().catch(() => {}), CHECK_AFTER);
}

const checks = () => draft.checks.split("\n").filter((line) => line.trim());
const whole = () => (draft.flow?.pictures ? `${draft.text.trimEnd()}\n\n${draft.flow.pictures}` : draft.text);
export const isUnsaved = () => draft.text.trim() !== "" && draft.text !== draft.kept;

export async function check() {
  const [text, written] = [draft.text, draft.checks];
  const found = await post("page/check", { text, flow: draft.flow?.name, expect: checks() });
  if (text !== draft.text || written !== draft.checks) return check();
  // A line that is half written should not take the fields away.
  Object.assign(parsed, found, { text, variables: found.variables ?? parsed.variables });
  editor.showError(found.error);
  tell();
}

/** `part` is `{step, alone}`, where `step` is an index into the parsed steps. With none, all is run. */
export async function run(part = null) {
  await check();
  const given = Object.fromEntries(parsed.variables.map((name) => [name, draft.values[name] ?? ""]));
  const used = part ? parsed.steps.slice(part.step, part.alone ? part.step + 1 : undefined) : null;
  const needed = Object.entries(given).filter(([name]) => used?.some((step) => step.needs.includes(name)) ?? true);
  if (!parsed.error && !(await confirmBlanks(Object.fromEntries(needed)))) return;
  const { max_steps, ...options } = draft.options;
  const shared = { variables: given, expect: part?.alone ? [] : checks(), ...options };
  const { text, flow } = draft;
  if (part || flow) return started(await post("page/run", { text: whole(), flow: flow?.name, ...part, ...shared }));
  const begun = await post("runs", { task: text, max_steps, ...shared });
  draft.kept = text;
  started(begun);
}

export function started({ id }) {
  draft.ran = id;
  store();
  tell();
}

/** A run does not keep its variables' values, and those in the fields may be another run's. */
export const hasValuesOf = ({ id }) => draft.ran === id || !parsed.variables.length;

/** With no `revision`, the name must be free. */
export async function save(name, revision) {
  const { text } = draft;
  const flow = await put(`page/flows/${encodeURIComponent(name)}`, { text: whole(), revision });
  Object.assign(draft, { kept: text, flow: { ...draft.flow, name: flow.name, revision: flow.revision } });
  store();
  await check();
}

/** Put a text in the editor, whatever is there. */
export function load(text, flow = null) {
  const pictures = flow && text.match(PICTURES)?.[0];
  draft.flow = flow && { name: flow.name, revision: flow.revision, pictures: pictures?.trimStart() };
  editor.text = draft.kept = pictures ? text.slice(0, -pictures.length) : text;
  edited();
  return check();
}

/** Resolves to false when the user would rather keep what they were writing. */
export async function open(text, flow = null) {
  const same = draft.text === text && !flow && !draft.flow;
  const loses = "What is in the editor was neither saved nor run.";
  if (!same && isUnsaved() && !(await confirmLoss("Discard your draft?", loses, "Discard"))) return false;
  if (draft.text !== text) draft.checks = "";
  await load(text, flow);
  location.hash = "#/";
  return true;
}

export async function openFlow(name) {
  if (draft.flow?.name === name && isUnsaved()) return Boolean((location.hash = "#/"));
  const flow = await get(`flows/${encodeURIComponent(name)}`);
  return open(flow.text, flow);
}

/** The index of a run's step among those in the editor, or -1. */
export function indexOf(step) {
  if (!step || parsed.text !== draft.text) return -1;
  return parsed.steps.findIndex((each) => each.line === step.line && each.text === step.step);
}

const loosely = (text) => text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");

/** Give one of a step's targets other words, and leave the rest of its line as it is written. */
export async function retarget(index, which, words) {
  const { line, text, targets } = parsed.steps[index];
  const step = new RegExp(loosely(text), "g");
  step.lastIndex = draft.text.split("\n", line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  const written = step.exec(draft.text);
  const places = [...(written?.[0].matchAll(new RegExp(loosely(targets[which]), "g")) ?? [])];
  // In `type "Name" into Name` the target comes last.
  const place = which < targets.length - 1 ? places[0] : places.at(-1);
  if (!place) throw new Error(`Line ${line} could not be rewritten. Write it there yourself: ${words}`);
  const start = written.index + place.index;
  editor.replace(start, start + place[0].length, words);
  await check();
}
