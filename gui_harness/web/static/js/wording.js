// Messages are written for the command line. This puts their advice in the page's own words.

// A sentence that matches is replaced whole. The first that matches counts.
const ADVICE = [
  [/--var\b.* has changed/, "The flow or a value has changed since some rows were run."],
  [/every row one value with --var/, "Add the column, or give every row one value here."],
  [/comes from its column/, ""],
  [/--var\b/, "Give it a value, or first run the step that sets it."],
  [/--max-(seconds|steps|cost)\b.* does not limit/, "The model's price is unknown, so the cost limit does not apply."],
  [/--max-(seconds|steps|cost)\b/, "Raise the limit under Options."],
  [/--retry\b/, "Retry runs one again."],
  [/--resume\b/, "You can go on with the rows that have not been run."],
  [/--results\b/, "To start afresh, delete this sheet and upload it again."],
  [/explicit steps.*--model/, "Write the task as explicit steps: Reference lists them."],
  [/run the command again/i, "Then go on."],
  [/--encoding\b/, "Save it as UTF-8, and upload it again."],
  [/--sheet\b/, "Keep only one of them in the file."],
  [/--allow-general\b/, "Shell commands are allowed only when the server is started."],
  [/--timeout\b/, "How long a step waits is set when the server is started."],
];
const FLAG = /(?:^|\s)--[a-z][a-z-]+/;
const LAST_RESORT = /, or [^,]*\s--[a-z][^,]*$/;
// A place in a flow, whose folder says nothing here. A task is checked as the file ".task".
const PLACE = /(?<=^|\()(?:[A-Z]:)?[/\\](?:[^\n(]*[/\\])?(?:\.task|([^/\\\n]+)\.flow), line (?=\d)/gm;
// What a user wrote, or the screen showed, is left as it is.
const SENTENCE = /(?:"[^"\n]*"|`[^`\n]*`|[^\n])+?(?:[.?](?=\s|$)|$)/gm;
const QUOTATION = /"[^"\n]*"|`[^`\n]*`/g;

function adviceFor(sentence) {
  const own = sentence.replace(QUOTATION, "");
  const [, advice] = ADVICE.find(([pattern]) => pattern.test(own)) ?? [];
  if (advice !== undefined || !FLAG.test(own)) return advice;
  const rest = sentence.trim().replace(LAST_RESORT, ".");
  return FLAG.test(rest) ? "The fix is a setting that the server is started with." : rest;
}

export function worded(message) {
  const said = new Set();
  const placed = message.replace(PLACE, (_, flow) => (flow ? `${flow}, line ` : "line "));
  return placed.replace(/--strict(?= accepts)/g, "Strict").replace(SENTENCE, (sentence) => {
    const advice = adviceFor(sentence);
    if (advice === undefined) return sentence;
    const words = said.has(advice) ? "" : sentence.match(/^\s*/)[0] + advice;
    said.add(advice);
    return words;
  });
}
