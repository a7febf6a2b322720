import { useRef } from "react";
import { Button } from "primereact/button";
import { Calendar } from "primereact/calendar";
import { Checkbox } from "primereact/checkbox";
import { Column } from "primereact/column";
import { ConfirmDialog, confirmDialog } from "primereact/confirmdialog";
import { DataTable } from "primereact/datatable";
import { Dropdown } from "primereact/dropdown";
import { InputNumber } from "primereact/inputnumber";
import { InputSwitch } from "primereact/inputswitch";
import { InputText } from "primereact/inputtext";
import { Menu } from "primereact/menu";
import { MultiSelect } from "primereact/multiselect";
import { RadioButton } from "primereact/radiobutton";
import { Slider } from "primereact/slider";
import { TabPanel, TabView } from "primereact/tabview";
import { Tree } from "primereact/tree";
import "primereact/resources/themes/lara-light-blue/theme.css";
import { ACTIONS, COUNTRIES, FOODS, QUESTION, SIZES, TOPPINGS, iso, rowsOf } from "./record.js";
import { show, typed } from "./with-react.js";

const TABS = ["General", "Details"];
const given = (event) => event.value;
const Row = ({ id, label, children }) => <div className="row"><label htmlFor={id}>{label}</label>{children}</div>;

show(({ state, set }) => {
  const menu = useRef();
  return <>
    <TabView activeIndex={TABS.indexOf(state.tabs)} onTabChange={set("tabs", ({ index }) => TABS[index])}>
      <TabPanel header="General">
        <Row id="name" label="Name"><InputText id="name" value={state.text} onChange={set("text", typed)} /></Row>
        <Row id="quantity" label="Quantity"><InputNumber inputId="quantity" showButtons value={state.number} onValueChange={set("number", given)} /></Row>
        <Row id="due" label="Due date">
          <Calendar inputId="due" showIcon viewDate={new Date(2030, 5)} value={state.date && new Date(`${state.date}T12:00`)} onChange={set("date", (event) => iso(event.value instanceof Date && event.value))} />
        </Row>
        <Row id="country" label="Country"><Dropdown inputId="country" filter placeholder="Select a country" options={COUNTRIES} value={state.choice} onChange={set("choice", given)} /></Row>
        <Row id="toppings" label="Toppings"><MultiSelect inputId="toppings" placeholder="Select some" options={TOPPINGS} value={state.several} onChange={set("several", given)} /></Row>
        <Row label="Size">{SIZES.map((name) => <span key={name}>
          <RadioButton inputId={name} value={name} checked={state.radio === name} onChange={set("radio", given)} /> <label htmlFor={name}>{name}</label>
        </span>)}</Row>
        <Row><Checkbox inputId="gift" checked={state.checkbox} onChange={set("checkbox", (event) => event.checked)} /><label htmlFor="gift">Gift wrap</label></Row>
        <Row id="express" label="Express"><InputSwitch inputId="express" checked={state.switch} onChange={set("switch", given)} /></Row>
        <Row label="Volume"><Slider style={{ width: 300 }} value={state.slider} onChange={set("slider", given)} /></Row>
      </TabPanel>
      <TabPanel header="Details">
        <Tree value={FOODS} selectionMode="single" selectionKeys={state.tree} onSelectionChange={set("tree", given)} />
        <DataTable value={rowsOf(state.table)} editMode="cell">
          <Column field="person" header="Person" />
          <Column field="limit" header="Limit" editor={(cell) => <InputText value={cell.value} onChange={(event) => cell.editorCallback(typed(event))} />}
            onCellEditComplete={set("table", (event) => state.table.with(event.rowIndex, event.newValue))} />
        </DataTable>
      </TabPanel>
    </TabView>
    <Menu popup ref={menu} model={ACTIONS.map((label) => ({ label, command: set("menu", () => label) }))} />
    <Button label="Actions" onClick={(event) => menu.current.toggle(event)} />{" "}
    <Button label="Submit" onClick={() => confirmDialog({ header: "Confirm", message: QUESTION, accept: set("confirmation", () => true) })} />
    <ConfirmDialog />
  </>;
});
