import * as Q from "quasar/dist/quasar.client.js";
import "quasar/dist/quasar.css";
import "@quasar/extras/material-icons/material-icons.css";
import { show } from "./with-vue.js";

show(Q.Quasar, `
<q-tabs v-model="state.tabs"><q-tab name="General" label="General" /><q-tab name="Details" label="Details" /></q-tabs>
<q-tab-panels v-model="state.tabs">
  <q-tab-panel name="General">
    <q-input v-model="state.text" label="Name" />
    <q-input v-model.number="state.number" type="number" label="Quantity" />
    <q-input :model-value="state.date?.replaceAll('-', '/')" @update:model-value="state.date = $event.replaceAll('/', '-')" mask="date" label="Due date">
      <template #append><q-icon name="event" class="cursor-pointer"><q-popup-proxy><q-date v-model="state.date" mask="YYYY-MM-DD" /></q-popup-proxy></q-icon></template>
    </q-input>
    <q-select v-model="state.choice" label="Country" use-input :options="own.found"
      @filter="(text, update) => update(() => own.found = COUNTRIES.filter((name) => name.toLowerCase().includes(text.toLowerCase())))" />
    <q-select v-model="state.several" label="Toppings" multiple use-chips :options="TOPPINGS" />
    <div class="q-mt-md">Size</div><q-option-group v-model="state.radio" inline :options="options(SIZES)" />
    <q-checkbox v-model="state.checkbox" label="Gift wrap" /><q-toggle v-model="state.switch" label="Express" />
    <div>Volume</div><q-slider v-model="state.slider" label />
  </q-tab-panel>
  <q-tab-panel name="Details">
    <q-tree :nodes="FOODS" node-key="key" v-model:selected="state.tree" />
    <q-table :rows="rowsOf(state.table)" hide-bottom :columns="[{ name: 'person', field: 'person', label: 'Person' }, { name: 'limit', field: 'limit', label: 'Limit' }]">
      <template #body-cell-limit="cell"><q-td :props="cell">{{ cell.value }}
        <q-popup-edit v-model="state.table[cell.row.id]" v-slot="edit"><q-input v-model="edit.value" dense autofocus @keyup.enter="edit.set" /></q-popup-edit>
      </q-td></template>
    </q-table>
  </q-tab-panel>
</q-tab-panels>
<q-btn-dropdown label="Actions"><q-list>
  <q-item v-for="name in ACTIONS" clickable v-close-popup @click="state.menu = name"><q-item-section>{{ name }}</q-item-section></q-item>
</q-list></q-btn-dropdown>
<q-btn label="Submit" @click="$q.dialog({ message: QUESTION, ok: 'Yes', cancel: 'No' }).onOk(() => state.confirmation = true)" />`,
{ settings: { components: Q, directives: Q, plugins: { Dialog: Q.Dialog } } });
