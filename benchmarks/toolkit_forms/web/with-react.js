import { createElement, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { blank, keep, root } from "./record.js";

export function show(Form, ...lacking) {
  function Page() {
    const [state, setState] = useState(blank(...lacking));
    useEffect(() => keep(state), [state]);
    const set = (name, read = (value) => value) => (...given) => {
      const value = read(...given);
      setState((old) => ({ ...old, [name]: value }));
    };
    return createElement(Form, { state, set });
  }
  createRoot(root).render(createElement(Page));
}

export const typed = (event) => event.target.value;
export const ticked = (event) => event.target.checked;
