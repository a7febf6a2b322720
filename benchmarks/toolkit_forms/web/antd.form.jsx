import * as A from "antd";
import { ACTIONS, COUNTRIES, FOODS, QUESTION, SIZES, TOPPINGS, iso, options, rowsOf } from "./record.js";
import { show, ticked, typed } from "./with-react.js";

const Item = A.Form.Item;

show(({ state, set }) => {
  const general = <A.Form labelCol={{ span: 5 }} initialValues={state}>
    <Item label="Name" name="text"><A.Input onChange={set("text", typed)} /></Item>
    <Item label="Quantity" name="number"><A.InputNumber min={1} onChange={set("number")} /></Item>
    <Item label="Due date" name="date"><A.DatePicker onChange={set("date", iso)} /></Item>
    <Item label="Country" name="choice"><A.Select showSearch options={options(COUNTRIES)} onChange={set("choice")} /></Item>
    <Item label="Toppings" name="several"><A.Select mode="multiple" options={options(TOPPINGS)} onChange={set("several")} /></Item>
    <Item label="Size" name="radio"><A.Radio.Group options={SIZES} onChange={set("radio", typed)} /></Item>
    <Item><A.Checkbox onChange={set("checkbox", ticked)}>Gift wrap</A.Checkbox></Item>
    <Item label="Express" name="switch"><A.Switch onChange={set("switch")} /></Item>
    <Item label="Volume" name="slider"><A.Slider onChange={set("slider")} /></Item>
  </A.Form>;
  const limit = (value, row) => <A.Input value={value} onChange={set("table", (event) => state.table.with(row.id, typed(event)))} />;
  const details = <>
    <A.Tree treeData={FOODS} onSelect={set("tree", (keys) => keys[0])} />
    <A.Table dataSource={rowsOf(state.table)} pagination={false}
      columns={[{ title: "Person", dataIndex: "person" }, { title: "Limit", dataIndex: "limit", render: limit }]} />
  </>;
  const items = ACTIONS.map((key) => ({ key, label: key }));
  return <>
    <A.Tabs onChange={set("tabs")} items={[{ key: "General", label: "General", children: general }, { key: "Details", label: "Details", children: details }]} />
    <A.Dropdown trigger={["click"]} menu={{ items, onClick: set("menu", ({ key }) => key) }}><A.Button>Actions</A.Button></A.Dropdown>
    <A.Popconfirm title={QUESTION} okText="Yes" cancelText="No" onConfirm={set("confirmation", () => true)}><A.Button>Submit</A.Button></A.Popconfirm>
  </>;
});
