import { h } from "./dom.js";

// Only a run that a check proved is green.
const TONES = { verified: "good", done: "plain", running: "busy", failed: "bad", unreadable: "bad" };

export function count(number, thing) {
  return `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;
}

export function seconds(value) {
  if (value >= 60) return `${Math.floor(value / 60)} min ${Math.floor(value % 60)} s`;
  return `${value.toFixed(value < 10 ? 2 : 1)} s`;
}

export function price({ cost }) {
  return cost === null ? "price unknown" : `$${cost.toFixed(4)}`;
}

export function moment(stamp) {
  return stamp && new Date(stamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function dotted(...parts) {
  return parts.filter(Boolean).join(" · ");
}

export function totals({ usage, steps_taken, total_time }) {
  if (!usage) return "";
  const spent = usage.model_calls ? dotted(count(usage.model_calls, "model call"), price(usage)) : "no model call";
  return dotted(count(steps_taken, "step"), seconds(total_time), spent);
}

export function statusBadge({ status, reason }) {
  const words = reason === "dry_run" ? "dry run" : status === "unknown" ? "connection lost" : status;
  return h(`span.badge.${TONES[status] ?? "warn"}`, words[0].toUpperCase() + words.slice(1));
}

export function runTitle({ task, planner }) {
  return (planner === "flow" ? task.replace(/^replay (?:.*[/\\])?(.*?)(?:\.flow)?$/, "Replay of $1") : task) || "Unknown task";
}

/** What a message has between backticks is code. */
export function withCode(message) {
  return message.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? h("code", piece) : piece));
}

export function oneLine(text) {
  return text.trim().replace(/\s*\n\s*/g, "; ");
}
