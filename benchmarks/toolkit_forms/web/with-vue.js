import { createApp, reactive, watchEffect } from "vue/dist/vue.esm-bundler.js";
import * as record from "./record.js";

export function show(plugin, template, { lacking = [], settings } = {}) {
  const state = reactive(record.blank(...lacking));
  watchEffect(() => record.keep({ ...state, ...(state.date && typeof state.date !== "string" && { date: record.iso(state.date) }) }));
  const setup = () => ({ ...record, state, own: reactive({ asking: false }) });
  createApp({ template, setup }).use(plugin, settings).mount(record.root);
}
