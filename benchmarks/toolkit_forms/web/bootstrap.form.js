import "bootstrap";
import "bootstrap/dist/css/bootstrap.css";
import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import { TabulatorFull } from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator_bootstrap5.css";
import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.bootstrap5.css";
import { ACTIONS, COUNTRIES, QUESTION, SIZES, TOPPINGS, blank, each, iso, poll, root, rowsOf } from "./record.js";

const listed = (names) => each(names, (name) => `<option>${name}</option>`);
const field = (id, label, control) => `<label class="form-label mb-0 mt-2" for="${id}">${label}</label>${control}`;
const box = (id, type, label, kind = "") => `<div class="form-check ${kind}">
  <input class="form-check-input" type="${type}" name="${type}" id="${id}"><label class="form-check-label" for="${id}">${label}</label></div>`;
const tab = (name, active = "") => `<button class="nav-link ${active}" data-bs-toggle="tab" data-bs-target="#${name}">${name}</button>`;
root.innerHTML = `
<nav class="nav nav-tabs">${tab("General", "active")}${tab("Details")}</nav>
<div class="tab-content mb-3">
  <div class="tab-pane active" id="General">
    ${field("text", "Name", `<input class="form-control" id="text">`)}
    ${field("number", "Quantity", `<input class="form-control" id="number" type="number" value="1">`)}
    ${field("date", "Due date", `<input class="form-control" id="date">`)}
    ${field("choice", "Country", `<select id="choice"><option value="">Select a country</option>${listed(COUNTRIES)}</select>`)}
    ${field("several", "Toppings", `<select id="several" multiple>${listed(TOPPINGS)}</select>`)}
    <div class="mt-2">Size</div>${each(SIZES, (name) => box(name, "radio", name, "form-check-inline"))}
    ${box("gift", "checkbox", "Gift wrap")}${box("express", "checkbox", "Express", "form-switch")}
    ${field("slider", "Volume", `<input class="form-range" id="slider" type="range" value="20">`)}
  </div>
  <div class="tab-pane" id="Details"><div id="table"></div></div>
</div>
<span class="dropdown"><button class="btn btn-secondary dropdown-toggle" data-bs-toggle="dropdown">Actions</button>
  <ul class="dropdown-menu">${each(ACTIONS, (name) => `<li><button class="dropdown-item">${name}</button></li>`)}</ul>
</span>
<button class="btn btn-primary" data-bs-toggle="modal" data-bs-target=".modal">Submit</button>
<div class="modal fade" tabindex="-1"><div class="modal-dialog"><div class="modal-content"><div class="modal-body">${QUESTION}</div>
  <div class="modal-footer"><button class="btn" data-bs-dismiss="modal">No</button><button class="btn btn-primary" id="yes" data-bs-dismiss="modal">Yes</button></div>
</div></div></div>`;

const [$, done] = [(selector) => root.querySelector(selector), { menu: null, confirmation: false }];
const picker = flatpickr("#date", { dateFormat: "j F Y", now: new Date(2030, 5) });
const [choice, several] = ["#choice", "#several"].map((id) => new TomSelect(id));
const columns = [{ title: "Person", field: "person" }, { title: "Limit", field: "limit", editor: "input" }];
const table = new TabulatorFull("#table", { data: rowsOf(blank().table), columns, layout: "fitColumns" });
$(".dropdown-menu").onclick = (event) => (done.menu = event.target.textContent);
$("#yes").onclick = () => (done.confirmation = true);
poll(() => ({
  text: $("#text").value, number: $("#number").value, date: iso(picker.selectedDates[0]), choice: choice.getValue(),
  several: several.getValue(), radio: $("[type=radio]:checked")?.id ?? null, checkbox: $("#gift").checked,
  switch: $("#express").checked, slider: $("#slider").value, tabs: $(".nav-link.active").textContent,
  table: table.getData().map((row) => row.limit), ...done,
}));
