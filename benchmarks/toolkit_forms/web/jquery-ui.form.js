import "./with-jquery.js";
import "jquery-ui-dist/jquery-ui.js";
import "jquery-ui-dist/jquery-ui.css";
import "jstree";
import "jstree/dist/themes/default/style.css";
import select2 from "select2";
import "select2/dist/css/select2.css";
import { ACTIONS, COUNTRIES, FOODS, QUESTION, SIZES, TOPPINGS, each, iso, poll, root } from "./record.js";

select2(window, $);
const listed = (names) => each(names, (name) => `<option>${name}</option>`);
const row = (id, label, control) => `<div class="row"><label for="${id}">${label}</label>${control}</div>`;
root.innerHTML = `
<div id="tabs"><ul><li><a href="#general">General</a></li><li><a href="#details">Details</a></li></ul>
  <div id="general">
    ${row("text", "Name", `<input id="text">`)}
    ${row("number", "Quantity", `<input id="number" value="1">`)}
    ${row("date", "Due date", `<input id="date" readonly>`)}
    ${row("choice", "Country", `<select id="choice"><option></option>${listed(COUNTRIES)}</select>`)}
    ${row("several", "Toppings", `<select id="several" multiple>${listed(TOPPINGS)}</select>`)}
    <fieldset><legend>Size</legend>${each(SIZES, (name) => `<label for="${name}">${name}</label><input type="radio" name="size" id="${name}">`)}</fieldset>
    <p><label for="gift">Gift wrap</label><input type="checkbox" id="gift"></p>
    ${row("slider", "Volume", `<div id="slider" style="width: 300px"><div class="ui-slider-handle" style="width: 2em; text-align: center">20</div></div>`)}
  </div>
  <div id="details"><div id="tree"></div></div>
</div>
<p><button id="actions">Actions</button> <button id="submit">Submit</button></p>
<ul id="menu" style="position: absolute; display: none">${each(ACTIONS, (name) => `<li><div>${name}</div></li>`)}</ul>`;

const done = { menu: null, confirmation: false };
$("#tabs").tabs();
$("#number").spinner({ min: 1 });
$("#date").datepicker({ defaultDate: new Date(2030, 5) });
$("select").select2({ width: "300px" });
$(":radio, :checkbox").checkboxradio();
$("#slider").slider({ value: 20, slide: (_, { handle, value }) => $(handle).text(value) });
$("#tree").jstree({ core: { data: FOODS } });
$("#menu").menu({ select: (_, { item }) => ((done.menu = item.text()), $("#menu").hide()) });
$("#actions").button().on("click", () => $("#menu").show());
$("#submit").button().on("click", () => {
  const answer = (yes) => () => ((done.confirmation = yes), dialog.dialog("close"));
  const dialog = $(`<p>${QUESTION}</p>`).dialog({ modal: true, title: "Confirm", buttons: { Yes: answer(true), No: answer(false) } });
});
poll(() => ({
  text: $("#text").val(), number: $("#number").spinner("value"), date: iso($("#date").datepicker("getDate")),
  choice: $("#choice").val(), several: $("#several").val(), radio: $(":radio:checked").attr("id") ?? null,
  checkbox: $("#gift").prop("checked"), slider: $("#slider").slider("value"), tabs: $(".ui-tabs-active").text(),
  tree: $("#tree").jstree("get_selected")[0] ?? null, ...done,
}));
