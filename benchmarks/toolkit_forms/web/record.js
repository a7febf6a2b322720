// What the web forms share: their options, and the way each reports its own state.

export const COUNTRIES = ("Argentina Australia Austria Belgium Brazil Canada Chile Denmark Egypt Finland France Germany " +
  "Greece India Ireland Italy Japan Kenya Mexico Norway Peru Poland Portugal Spain Sweden").split(" ");
export const TOPPINGS = ["Basil", "Cheese", "Ham", "Olives"];
export const SIZES = ["Small", "Medium", "Large"];
export const ACTIONS = ["Duplicate", "Archive"];
export const PEOPLE = ["Ada", "Grace", "Linus"];
export const QUESTION = "Send this order?";

export const options = (names) => names.map((name) => ({ value: name, label: name }));
const node = (name, children) =>
  ({ id: name, key: name, value: name, label: name, title: name, text: name, ...(children && { children: children.map((each) => node(each)) }) });
export const FOODS = [node("Fruit", ["Apple", "Pear"]), node("Vegetables", ["Leek", "Onion"])];
export const rowsOf = (limits) => PEOPLE.map((person, id) => ({ id, key: id, person, limit: limits[id] }));
export const iso = (day) => (day && !isNaN(day) ? new Date(day).toLocaleDateString("sv") : null);

// A library's form leaves out the controls that it has no stock widget for.
export function blank(...lacking) {
  const state = {
    text: "", number: 1, date: null, choice: null, several: [], radio: "Small", checkbox: false, switch: false,
    slider: 20, tabs: "General", tree: null, table: ["100", "200", "300"], menu: null, confirmation: false,
  };
  return Object.fromEntries(Object.entries(state).filter(([name]) => !lacking.includes(name)));
}

let sending = Promise.resolve();
export function keep(state) {
  const body = JSON.stringify(state);
  sending = sending.then(() => fetch("/state", { method: "POST", body }));
}

export function poll(read) {
  let last;
  setInterval(() => last !== (last = JSON.stringify(read())) && keep(read()), 100);
}

export const root = document.getElementById("root");
export const each = (names, write) => names.map(write).join("");
