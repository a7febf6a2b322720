import { createVuetify } from "vuetify/dist/vuetify-labs.esm.js";
import "vuetify/dist/vuetify-labs.css";
import "@mdi/font/css/materialdesignicons.css";
import { show } from "./with-vue.js";

show(createVuetify({ defaults: { global: { hideDetails: true } } }), `
<v-app><div>
  <v-tabs v-model="state.tabs"><v-tab value="General">General</v-tab><v-tab value="Details">Details</v-tab></v-tabs>
  <v-tabs-window v-model="state.tabs">
    <v-tabs-window-item value="General">
      <v-text-field v-model="state.text" label="Name" />
      <v-number-input v-model="state.number" label="Quantity" />
      <v-date-input v-model="state.date" label="Due date" />
      <v-autocomplete v-model="state.choice" label="Country" :items="COUNTRIES" />
      <v-select v-model="state.several" label="Toppings" :items="TOPPINGS" multiple chips />
      <v-radio-group v-model="state.radio" label="Size" inline><v-radio v-for="name in SIZES" :label="name" :value="name" /></v-radio-group>
      <v-checkbox v-model="state.checkbox" label="Gift wrap" />
      <v-switch v-model="state.switch" label="Express" />
      <v-slider v-model="state.slider" label="Volume" step="1" />
    </v-tabs-window-item>
    <v-tabs-window-item value="Details">
      <v-treeview :items="FOODS" activatable @update:activated="state.tree = $event[0]" />
      <v-data-table :items="rowsOf([])" :headers="[{ title: 'Person', key: 'person' }, { title: 'Limit', key: 'limit' }]" hide-default-footer>
        <template #item.limit="{ item }"><v-text-field v-model="state.table[item.id]" density="compact" /></template>
      </v-data-table>
    </v-tabs-window-item>
  </v-tabs-window>
  <v-btn>Actions<v-menu activator="parent"><v-list><v-list-item v-for="name in ACTIONS" :title="name" @click="state.menu = name" /></v-list></v-menu></v-btn>
  <v-btn @click="own.asking = true">Submit</v-btn>
  <v-dialog v-model="own.asking" width="auto"><v-card :text="QUESTION"><v-card-actions>
    <v-btn @click="own.asking = false">No</v-btn><v-btn @click="state.confirmation = true; own.asking = false">Yes</v-btn>
  </v-card-actions></v-card></v-dialog>
</div></v-app>`);
