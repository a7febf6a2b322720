import ElementPlus from "element-plus";
import "element-plus/dist/index.css";
import { show } from "./with-vue.js";

show(ElementPlus, `
<el-tabs v-model="state.tabs">
  <el-tab-pane label="General" name="General"><el-form label-width="100px">
    <el-form-item label="Name"><el-input v-model="state.text" /></el-form-item>
    <el-form-item label="Quantity"><el-input-number v-model="state.number" :min="1" /></el-form-item>
    <el-form-item label="Due date"><el-date-picker v-model="state.date" placeholder="Pick a day" /></el-form-item>
    <el-form-item label="Country"><el-select v-model="state.choice" filterable><el-option v-for="name in COUNTRIES" :value="name" /></el-select></el-form-item>
    <el-form-item label="Toppings"><el-select v-model="state.several" multiple><el-option v-for="name in TOPPINGS" :value="name" /></el-select></el-form-item>
    <el-form-item label="Size"><el-radio-group v-model="state.radio"><el-radio v-for="name in SIZES" :value="name">{{ name }}</el-radio></el-radio-group></el-form-item>
    <el-form-item><el-checkbox v-model="state.checkbox" label="Gift wrap" /></el-form-item>
    <el-form-item label="Express"><el-switch v-model="state.switch" /></el-form-item>
    <el-form-item label="Volume"><el-slider v-model="state.slider" /></el-form-item>
  </el-form></el-tab-pane>
  <el-tab-pane label="Details" name="Details">
    <el-tree :data="FOODS" highlight-current @current-change="state.tree = $event.label" />
    <el-table :data="rowsOf([])">
      <el-table-column prop="person" label="Person" />
      <el-table-column label="Limit"><template #default="{ row }"><el-input v-model="state.table[row.id]" /></template></el-table-column>
    </el-table>
  </el-tab-pane>
</el-tabs>
<el-dropdown trigger="click" @command="state.menu = $event"><el-button>Actions</el-button>
  <template #dropdown><el-dropdown-menu><el-dropdown-item v-for="name in ACTIONS" :command="name">{{ name }}</el-dropdown-item></el-dropdown-menu></template>
</el-dropdown>
<el-button @click="$confirm(QUESTION, 'Confirm', { confirmButtonText: 'Yes', cancelButtonText: 'No' }).then(() => state.confirmation = true)">Submit</el-button>`);
