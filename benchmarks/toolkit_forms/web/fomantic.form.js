import "./with-jquery.js";
import "fomantic-ui-css/semantic.js";
import "fomantic-ui-css/semantic.css";
import { ACTIONS, COUNTRIES, QUESTION, SIZES, TOPPINGS, each, iso, poll, root } from "./record.js";

const listed = (names) => `<option value="">Select</option>${each(names, (name) => `<option>${name}</option>`)}`;
const field = (label, control) => `<div class="field"><label>${label}</label>${control}</div>`;
const box = (id, type, label, kind = type) => `<div class="field"><div class="ui ${kind} checkbox"><input type="${type}" name="${type}" id="${id}"><label>${label}</label></div></div>`;
root.innerHTML = `
<div class="ui tabular menu"><a class="active item" data-tab="General">General</a><a class="item" data-tab="Details">Details</a></div>
<div class="ui active tab" data-tab="General"><div class="ui form">
  ${field("Name", `<input id="text">`)}
  ${field("Quantity", `<input id="number" type="number" value="1">`)}
  ${field("Due date", `<div class="ui calendar" id="date"><div class="ui input left icon"><i class="calendar icon"></i><input placeholder="Date"></div></div>`)}
  ${field("Country", `<select class="ui search dropdown" id="choice">${listed(COUNTRIES)}</select>`)}
  ${field("Toppings", `<select class="ui dropdown" id="several" multiple>${listed(TOPPINGS)}</select>`)}
  <div class="inline fields"><label>Size</label>${each(SIZES, (name) => box(name, "radio", name))}</div>
  ${box("gift", "checkbox", "Gift wrap")}${box("express", "checkbox", "Express", "toggle")}
  ${field("Volume", `<div class="ui slider" id="slider"></div>`)}
</div></div>
<div class="ui tab" data-tab="Details"><p>Nothing more is needed.</p></div>
<div class="ui floating dropdown button" id="menu">Actions<div class="menu">${each(ACTIONS, (name) => `<div class="item">${name}</div>`)}</div></div>
<button class="ui primary button" id="submit">Submit</button>`;

const done = { menu: null, confirmation: false };
$(".tabular .item").tab();
$("#date").calendar({ type: "date", initialDate: new Date(2030, 5, 21) });
$("select").dropdown();
$(".checkbox").checkbox();
$("#slider").slider({ max: 100, start: 20, showThumbTooltip: true });
$("#menu").dropdown({ action: "hide", onChange: (_, text) => (done.menu = text) });
$("#submit").on("click", () => $.modal({
  title: "Confirm", content: QUESTION, actions: [{ text: "No" }, { text: "Yes", click: () => void (done.confirmation = true) }],
}).modal("show"));
poll(() => ({
  text: $("#text").val(), number: $("#number").val(), date: iso($("#date").calendar("get date")), choice: $("#choice").val(),
  several: $("#several").val(), radio: $(":radio:checked").attr("id") ?? null, checkbox: $("#gift").prop("checked"),
  switch: $("#express").prop("checked"), slider: $("#slider").slider("get value"), tabs: $(".tabular .active").text(), ...done,
}));
