// A past run's screenshots.

import { aim } from "./aim.js";
import { request } from "./api.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";

/** A picture needs the token, so it is fetched: once, and only when it comes near the view. */
export function pictures(runId, signal) {
  const addresses = new Map();
  async function download(file) {
    const response = await request(`runs/${runId}/screenshots/${file}`, { signal });
    const address = URL.createObjectURL(await response.blob());
    signal.addEventListener("abort", () => URL.revokeObjectURL(address));
    return address;
  }
  function load(image) {
    const { file } = image.dataset;
    observer.unobserve(image);
    if (!addresses.has(file)) addresses.set(file, download(file));
    addresses.get(file).then(
      (address) => (image.src = address),
      () => image.replaceWith(h("span.soft", "This screenshot cannot be loaded.")),
    );
  }
  const onNear = (entries) => entries.forEach((entry) => entry.isIntersecting && load(entry.target));
  const observer = new IntersectionObserver(onNear, { rootMargin: "600px" });
  signal.addEventListener("abort", () => observer.disconnect());
  return (file, alt) => {
    const image = h("img", { alt, "data-file": file });
    observer.observe(image);
    return image;
  };
}

export function shotView(picture, caption, { file, box }, target) {
  function framed(frame) {
    frame.style.aspectRatio = (box[2] - box[0]) / (box[3] - box[1]);
    frame.append(picture(file, caption), ...(target ? [aim(box, target)] : []));
    return frame;
  }
  const enlarge = () =>
    openDialog("dialog.card.wide", caption, (close) =>
      h(
        "div.stack",
        h("div.row", h("h2.grow", caption), h("button.small", { onclick: close }, "Close")),
        framed(h("div.shot")),
      ),
    );
  const button = h("button.shot", { onclick: enlarge, "aria-label": `Enlarge: ${caption}` });
  return h("figure", framed(button), h("figcaption.soft", caption));
}
