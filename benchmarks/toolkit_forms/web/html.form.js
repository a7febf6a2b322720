import { COUNTRIES, QUESTION, SIZES, TOPPINGS, each, poll, root } from "./record.js";

const listed = (names) => each(names, (name) => `<option>${name}</option>`);
const row = (id, label, control) => `<div class="row"><label for="${id}">${label}</label>${control}</div>`;
root.innerHTML = `
${row("text", "Name", `<input id="text">`)}
${row("number", "Quantity", `<input id="number" type="number" value="1">`)}
${row("date", "Due date", `<input id="date" type="date">`)}
${row("choice", "Country", `<input id="choice" list="countries"><datalist id="countries">${listed(COUNTRIES)}</datalist>`)}
${row("several", "Toppings", `<select id="several" multiple>${listed(TOPPINGS)}</select>`)}
<fieldset><legend>Size</legend>${each(SIZES, (name) => `<label><input type="radio" name="size" id="${name}">${name}</label>`)}</fieldset>
<p><label><input type="checkbox" id="gift">Gift wrap</label></p>
${row("slider", "Volume", `<input id="slider" type="range" value="20">`)}
<button>Submit</button>
<dialog><form method="dialog"><p>${QUESTION}</p><button>No</button> <button value="yes">Yes</button></form></dialog>`;

const $ = (selector) => root.querySelector(selector);
$("button").onclick = () => $("dialog").showModal();
poll(() => ({
  ...Object.fromEntries(["text", "number", "date", "choice", "slider"].map((id) => [id, $(`#${id}`).value])),
  several: [...$("#several").selectedOptions].map((option) => option.value), radio: $("[type=radio]:checked")?.id ?? null,
  checkbox: $("#gift").checked, confirmation: $("dialog").returnValue === "yes",
}));
