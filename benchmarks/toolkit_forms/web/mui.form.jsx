import { useState } from "react";
import * as M from "@mui/material";
import { DataGrid } from "@mui/x-data-grid";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { RichTreeView } from "@mui/x-tree-view";
import { ACTIONS, COUNTRIES, FOODS, QUESTION, SIZES, TOPPINGS, iso, rowsOf } from "./record.js";
import { show, ticked, typed } from "./with-react.js";

const second = (_, value) => value;
const COLUMNS = [{ field: "person", headerName: "Person" }, { field: "limit", headerName: "Limit", editable: true }];

show(({ state, set }) => {
  const [[anchor, setAnchor], [asking, ask]] = [useState(null), useState(false)];
  return <M.Stack spacing={2}>
    <M.Tabs value={state.tabs} onChange={set("tabs", second)}>
      <M.Tab label="General" value="General" /><M.Tab label="Details" value="Details" />
    </M.Tabs>
    {state.tabs === "General" ? <>
      <M.TextField label="Name" onChange={set("text", typed)} />
      <M.TextField label="Quantity" type="number" value={state.number} onChange={set("number", typed)} />
      <LocalizationProvider dateAdapter={AdapterDayjs}><DatePicker label="Due date" onChange={set("date", iso)} /></LocalizationProvider>
      <M.Autocomplete options={COUNTRIES} onChange={set("choice", second)} renderInput={(given) => <M.TextField {...given} label="Country" />} />
      <M.TextField select label="Toppings" value={state.several} onChange={set("several", typed)} slotProps={{ select: { multiple: true } }}>
        {TOPPINGS.map((name) => <M.MenuItem key={name} value={name}>{name}</M.MenuItem>)}
      </M.TextField>
      <M.FormControl><M.FormLabel id="size">Size</M.FormLabel>
        <M.RadioGroup row aria-labelledby="size" value={state.radio} onChange={set("radio", typed)}>
          {SIZES.map((name) => <M.FormControlLabel key={name} value={name} label={name} control={<M.Radio />} />)}
        </M.RadioGroup>
      </M.FormControl>
      <M.FormControlLabel label="Gift wrap" control={<M.Checkbox onChange={set("checkbox", ticked)} />} />
      <M.FormControlLabel label="Express" control={<M.Switch onChange={set("switch", ticked)} />} />
      <M.Typography id="volume">Volume</M.Typography>
      <M.Slider aria-labelledby="volume" value={state.slider} onChange={set("slider", second)} valueLabelDisplay="auto" />
    </> : <>
      <RichTreeView items={FOODS} onSelectedItemsChange={set("tree", second)} />
      <DataGrid columns={COLUMNS} rows={rowsOf(state.table)} hideFooter
        processRowUpdate={(row) => (set("table")(state.table.with(row.id, row.limit)), row)} />
    </>}
    <div><M.Button onClick={(event) => setAnchor(event.currentTarget)}>Actions</M.Button><M.Button onClick={() => ask(true)}>Submit</M.Button></div>
    <M.Menu anchorEl={anchor} open={Boolean(anchor)} onClose={() => setAnchor(null)}>
      {ACTIONS.map((name) => <M.MenuItem key={name} onClick={() => (set("menu")(name), setAnchor(null))}>{name}</M.MenuItem>)}
    </M.Menu>
    <M.Dialog open={asking}><M.DialogTitle>{QUESTION}</M.DialogTitle><M.DialogActions>
      <M.Button onClick={() => ask(false)}>No</M.Button><M.Button onClick={() => (set("confirmation")(true), ask(false))}>Yes</M.Button>
    </M.DialogActions></M.Dialog>
  </M.Stack>;
});
