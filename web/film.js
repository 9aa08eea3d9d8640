// Single frames of a clip, shown from the sheets of tiles that the node wrote.
import { clamp, fileUrl, html, svg } from "./dom.js";

export class FrameView {
  constructor(label, fit = "meet") {
    this.sheet = svg("image");
    // The inner viewport clips the sheet to one tile, whatever the shape of the outer one.
    this.tile = svg("svg", { width: 1, height: 1 }, this.sheet);
    this.element = html(
      "div",
      { class: "ss-frame", role: "img", "aria-label": label },
      svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: `xMidYMid ${fit}` }, this.tile),
    );
  }

  show({ first, last, columns, sheets }, frame) {
    const place = clamp(frame, first, last) - first;
    const tile = place % columns ** 2;
    const url = fileUrl(sheets[Math.floor(place / columns ** 2)]);
    if (this.sheet.getAttribute("href") !== url) this.sheet.setAttribute("href", url);
    this.sheet.setAttribute("width", columns);
    this.sheet.setAttribute("height", columns);
    this.tile.setAttribute("viewBox", `${tile % columns} ${Math.floor(tile / columns)} 1 1`);
    this.element.dataset.frame = frame;
    return this;
  }
}

/** Fetch every sheet now, so that stepping does not flicker. Keep the result to keep them. */
export const preload = (film) => film.sheets.map((sheet) => html("img", { src: fileUrl(sheet) }));
