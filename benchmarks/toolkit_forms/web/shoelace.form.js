import "@shoelace-style/shoelace/dist/shoelace.js";
import "@shoelace-style/shoelace/dist/themes/light.css";
import { ACTIONS, COUNTRIES, FOODS, QUESTION, SIZES, TOPPINGS, each, poll, root } from "./record.js";

const listed = (names) => each(names, (name) => `<sl-option value="${name}">${name}</sl-option>`);
const branch = ({ label, children = [] }) => `<sl-tree-item id="${label}">${label}${each(children, branch)}</sl-tree-item>`;
root.innerHTML = `
<sl-tab-group>
  <sl-tab slot="nav" panel="General">General</sl-tab><sl-tab slot="nav" panel="Details">Details</sl-tab>
  <sl-tab-panel name="General">
    <sl-input id="text" label="Name"></sl-input>
    <sl-input id="number" label="Quantity" type="number" value="1"></sl-input>
    <sl-input id="date" label="Due date" type="date"></sl-input>
    <sl-select id="choice" label="Country">${listed(COUNTRIES)}</sl-select>
    <sl-select id="several" label="Toppings" multiple>${listed(TOPPINGS)}</sl-select>
    <sl-radio-group id="radio" label="Size" value="Small">${each(SIZES, (name) => `<sl-radio-button value="${name}">${name}</sl-radio-button>`)}</sl-radio-group>
    <p><sl-checkbox>Gift wrap</sl-checkbox> <sl-switch>Express</sl-switch></p>
    <sl-range id="slider" label="Volume" value="20"></sl-range>
  </sl-tab-panel>
  <sl-tab-panel name="Details"><sl-tree>${each(FOODS, branch)}</sl-tree></sl-tab-panel>
</sl-tab-group>
<sl-dropdown><sl-button slot="trigger" caret>Actions</sl-button>
  <sl-menu>${each(ACTIONS, (name) => `<sl-menu-item value="${name}">${name}</sl-menu-item>`)}</sl-menu>
</sl-dropdown>
<sl-button id="submit">Submit</sl-button>
<sl-dialog label="${QUESTION}"><sl-button slot="footer">No</sl-button><sl-button slot="footer" id="yes">Yes</sl-button></sl-dialog>`;

const [$, done] = [(selector) => root.querySelector(selector), { menu: null, confirmation: false }];
$("sl-menu").addEventListener("sl-select", (event) => (done.menu = event.detail.item.value));
$("#submit").onclick = () => $("sl-dialog").show();
$("#yes").onclick = () => ((done.confirmation = true), $("sl-dialog").hide());
poll(() => ({
  ...Object.fromEntries(["text", "number", "date", "choice", "several", "radio", "slider"].map((id) => [id, $(`#${id}`).value])),
  checkbox: $("sl-checkbox").checked, switch: $("sl-switch").checked, tabs: $("sl-tab[active]")?.panel ?? null,
  tree: $("sl-tree-item[selected]")?.id ?? null, ...done,
}));
