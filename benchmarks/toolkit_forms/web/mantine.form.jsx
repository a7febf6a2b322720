import { useEffect, useState } from "react";
import * as M from "@mantine/core";
import { DatePickerInput } from "@mantine/dates";
import "@mantine/core/styles.css";
import "@mantine/dates/styles.css";
import { ACTIONS, COUNTRIES, FOODS, PEOPLE, QUESTION, SIZES, TOPPINGS, iso } from "./record.js";
import { show, ticked, typed } from "./with-react.js";

show(({ state, set }) => {
  const [[asking, ask], tree] = [useState(false), M.useTree()];
  useEffect(() => set("tree")(tree.selectedState[0]), [tree.selectedState]);
  return <M.MantineProvider>
    <M.Tabs value={state.tabs} onChange={set("tabs")} mb="md">
      <M.Tabs.List><M.Tabs.Tab value="General">General</M.Tabs.Tab><M.Tabs.Tab value="Details">Details</M.Tabs.Tab></M.Tabs.List>
      <M.Tabs.Panel value="General"><M.Stack gap="xs">
        <M.TextInput label="Name" onChange={set("text", typed)} />
        <M.NumberInput label="Quantity" value={state.number} onChange={set("number")} />
        <DatePickerInput label="Due date" placeholder="Pick a date" defaultDate={new Date(2030, 5)} onChange={set("date", iso)} />
        <M.Select label="Country" searchable data={COUNTRIES} onChange={set("choice")} />
        <M.MultiSelect label="Toppings" data={TOPPINGS} onChange={set("several")} />
        <M.Radio.Group label="Size" value={state.radio} onChange={set("radio")}>
          <M.Group>{SIZES.map((name) => <M.Radio key={name} value={name} label={name} />)}</M.Group>
        </M.Radio.Group>
        <M.Checkbox label="Gift wrap" onChange={set("checkbox", ticked)} />
        <M.Switch label="Express" onChange={set("switch", ticked)} />
        <M.Text>Volume</M.Text><M.Slider value={state.slider} onChange={set("slider")} />
      </M.Stack></M.Tabs.Panel>
      <M.Tabs.Panel value="Details">
        <M.Tree data={FOODS} tree={tree} selectOnClick />
        <M.Table data={{ head: ["Person", "Limit"], body: PEOPLE.map((person, row) =>
          [person, <M.TextInput value={state.table[row]} onChange={set("table", (event) => state.table.with(row, typed(event)))} />]) }} />
      </M.Tabs.Panel>
    </M.Tabs>
    <M.Group>
      <M.Menu><M.Menu.Target><M.Button>Actions</M.Button></M.Menu.Target>
        <M.Menu.Dropdown>{ACTIONS.map((name) => <M.Menu.Item key={name} onClick={set("menu", () => name)}>{name}</M.Menu.Item>)}</M.Menu.Dropdown>
      </M.Menu>
      <M.Button onClick={() => ask(true)}>Submit</M.Button>
    </M.Group>
    <M.Modal opened={asking} onClose={() => ask(false)} title={QUESTION}><M.Group>
      <M.Button onClick={() => ask(false)}>No</M.Button><M.Button onClick={() => (set("confirmation")(true), ask(false))}>Yes</M.Button>
    </M.Group></M.Modal>
  </M.MantineProvider>;
});
