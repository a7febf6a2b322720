import { activity } from "../activity.js";
import { composer } from "../composer.js";
import { h } from "../dom.js";
import { screen } from "../screen.js";

// Made once, so that a draft outlives a visit to another view.
const taskForm = composer();

export function desktopView({ signal }) {
  return h("div.workshop", h("h1.unseen", "Desktop"), taskForm, screen(signal), activity(signal));
}
