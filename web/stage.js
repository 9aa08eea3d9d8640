// A picture of the sign's square crop, with shapes over it, that can be zoomed and panned.
import { CANVAS, button, clamp, drag, fileUrl, html, svg } from "./dom.js";

export class Stage {
  box = { x: CANVAS / 2, y: CANVAS / 2, side: CANVAS };

  /** `redraw` is called when the zoom changes, `press` when the bare picture is pressed. */
  constructor({ label, redraw, press, onkeydown }) {
    this.redraw = redraw;
    this.picture = svg("image", { width: CANVAS, height: CANVAS, preserveAspectRatio: "none" });
    this.shapes = svg("g");
    this.surface = svg(
      "svg",
      {
        tabindex: 0,
        role: "application",
        "aria-label": label,
        onkeydown,
        onpointerdown: (event) => press?.(event) || this.#pan(event),
      },
      this.picture,
      this.shapes,
    );
    const zoom = html(
      "div",
      { class: "ss-zoom" },
      button("+", "Zoom in", () => this.#zoom(1 / 1.4)),
      button("−", "Zoom out", () => this.#zoom(1.4)),
    );
    this.element = html("div", { class: "ss-stage" }, this.surface, zoom);
  }

  show(reference, shapes) {
    const { x, y, side } = this.box;
    this.surface.setAttribute("viewBox", `${x - side / 2} ${y - side / 2} ${side} ${side}`);
    const url = fileUrl(reference);
    if (this.picture.getAttribute("href") !== url) this.picture.setAttribute("href", url);
    this.shapes.replaceChildren(...shapes.flat().filter(Boolean));
  }

  /** The radius, in canvas pixels, that gives handles one size at any zoom. */
  get grip() {
    return this.box.side / 64;
  }

  point(event) {
    const { left, top, width, height } = this.surface.getBoundingClientRect();
    const scale = this.box.side / Math.min(width, height);
    return [
      this.box.x + (event.clientX - left - width / 2) * scale,
      this.box.y + (event.clientY - top - height / 2) * scale,
    ];
  }

  /** Follow a drag as its distance from where it began, in canvas pixels. */
  drag(event, move, finish) {
    const [x, y] = this.point(event);
    this.surface.focus({ preventScroll: true });
    const follow = (next) => {
      const [toX, toY] = this.point(next).map((value) => clamp(value, -CANVAS / 4, CANVAS * 1.25));
      move(toX - x, toY - y);
    };
    drag(event, this.surface, follow, finish);
  }

  #pan(event) {
    this.drag(event, (dx, dy) => {
      this.box.x = clamp(this.box.x - dx, 0, CANVAS);
      this.box.y = clamp(this.box.y - dy, 0, CANVAS);
      this.redraw();
    });
  }

  #zoom(factor) {
    this.box.side = clamp(this.box.side * factor, CANVAS / 12, CANVAS * 1.4);
    this.redraw();
  }
}

/** A point on the canvas of one [x, y, side] crop, in video pixels. Depth is scaled alike. */
export const toVideo = (point, [x, y, side]) =>
  point.map((value, axis) => (value * side) / CANVAS + [x, y, 0][axis]);

export const toCanvas = (point, [x, y, side]) =>
  point.map((value, axis) => ((value - [x, y, 0][axis]) * CANVAS) / side);
