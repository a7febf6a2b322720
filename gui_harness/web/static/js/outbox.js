// Sends a person's input to the desktop in order, one request at a time.

import { toast } from "./dom.js";

const MOST_AT_ONCE = 100;

/** `deliver` takes a list of actions. */
export function outbox(deliver) {
  const waiting = [];
  let sending = false;

  async function drain() {
    sending = true;
    try {
      while (waiting.length) await deliver(waiting.splice(0, MOST_AT_ONCE));
    } catch (error) {
      // What was to follow counted on what failed.
      waiting.length = 0;
      toast(error.message);
    }
    sending = false;
  }

  return (action) => {
    if (action.do === "hover" && waiting.at(-1)?.do === "hover") waiting.pop();
    waiting.push(action);
    if (!sending) drain();
  };
}
