// The timeline on Sign Segment: choose the start and end frames.
import { clamp, drag, html, onKeys, svg, tabs, toolbar } from "./dom.js";
import { FrameView, preload } from "./film.js";

const EDGES = ["start", "end"];
const STRIP_FRAMES = 8;
const LEGEND = ["preparation", "stroke", "hold", "retraction"];

export class Timeline {
  static width = 460;
  static height = 470;
  static grows = true;
  static purpose = "see the timeline";
  #dragged = null;

  constructor(node, correction) {
    this.correction = correction;
    this.number = node.widgets.find((widget) => widget.name === "sign_number");
    this.previews = EDGES.map((edge) => new FrameView(`The ${edge} frame`));
    this.captions = EDGES.map(() => html("figcaption"));
    this.handles = EDGES.map((edge) =>
      html("div", {
        class: `ss-handle ss-${edge}`,
        role: "slider",
        tabindex: 0,
        "aria-label": `${edge} frame`,
        title: `Drag the ${edge}, or click it and press the arrow keys`,
        onpointerdown: (event) => this.#grab(event, edge),
        onkeydown: onKeys({
          ArrowLeft: (step) => this.#save(this.#moved(edge, this.#frames[edge] - step)),
          ArrowRight: (step) => this.#save(this.#moved(edge, this.#frames[edge] + step)),
        }),
      }),
    );
    this.layers = html("div", { class: "ss-layers" });
    this.chosen = html("div", { class: "ss-chosen" });
    this.track = html(
      "div",
      { class: "ss-track", onpointerdown: (event) => this.#grab(event) },
      this.layers,
      this.chosen,
      this.handles,
    );
    this.signs = html("span", { class: "ss-tabs" });
    const figures = EDGES.map((_, i) =>
      html("figure", {}, this.previews[i].element, this.captions[i]),
    );
    const key = (name, label = name) => html("span", { class: `ss-key ss-${name}` }, label);
    this.elements = [
      html("div", { class: "ss-pair" }, figures),
      this.track,
      html(
        "div",
        { class: "ss-legend" },
        LEGEND.map((name) => key(name)),
        key("speed-0", "left hand"),
        key("speed-1", "right hand"),
      ),
      toolbar(this.signs, correction.buttons("Automatic")),
    ];
  }

  show(view) {
    this.view = view;
    this.sheets = preload(view.film);
    const { film } = view;
    const strip = Array.from({ length: STRIP_FRAMES }, (_, i) => {
      const frame = Math.floor(film.first + ((i + 0.5) / STRIP_FRAMES) * this.#length);
      return new FrameView(`Frame ${frame}`, "slice").show(film, frame).element;
    });
    const fastest = Math.max(1, ...view.speed.flat());
    const curves = view.speed.map((speeds, side) =>
      svg("polyline", {
        class: `ss-speed-${side}`,
        points: speeds.map((speed, i) => `${i + 0.5},${1 - (0.92 * speed) / fastest}`).join(" "),
      }),
    );
    const band = (name, first, last, label = "") =>
      this.#place(html("div", { class: `ss-band ss-${name}`, title: name }, label), first, last);
    this.layers.replaceChildren(
      html("div", { class: "ss-strip" }, strip),
      html(
        "div",
        { class: "ss-speeds" },
        view.phases.map(({ kind, first, last }) => band(kind, first, last)),
        svg("svg", { viewBox: `0 0 ${this.#length} 1`, preserveAspectRatio: "none" }, curves),
      ),
      html(
        "div",
        { class: "ss-signs" },
        view.signs.map(({ start, end }, i) => band("sign", start, end, `sign ${i + 1}`)),
      ),
    );
  }

  draw() {
    const { film, signs, sign, wired } = this.view;
    const frames = this.#frames;
    EDGES.forEach((edge, i) => {
      this.previews[i].show(film, frames[edge]);
      this.captions[i].textContent = `${["Start", "End"][i]}: frame ${frames[edge]}`;
      const handle = this.handles[i];
      handle.style.left = `${clamp(this.#percent(frames[edge] + 0.5), 0, 100)}%`;
      handle.ariaValueNow = frames[edge];
      [handle.ariaValueMin, handle.ariaValueMax] = [film.first, film.last];
    });
    this.#place(this.chosen, frames.start + 0.5, frames.end - 0.5);
    this.track.inert = wired;
    const nearby = signs
      .map((_, i) => [i + 1, `Sign ${i + 1}`])
      .filter(([number]) => signs.length > 1 && Math.abs(number - sign) <= 2);
    const choose = (number) => {
      this.number.value = number;
      this.number.callback?.(number);
      this.draw();
    };
    this.signs.replaceChildren(...tabs(nearby, this.number.value, choose));
  }

  get #length() {
    return this.view.film.last - this.view.film.first + 1;
  }

  get #frames() {
    const { view, correction, number } = this;
    if (view.wired) return view;
    const corrected = correction.fields?.sign === number.value ? correction.fields : null;
    const { start, end } = this.#dragged ?? corrected ?? view.signs[number.value - 1] ?? view;
    return { start, end };
  }

  #percent(position) {
    return (100 * (position - this.view.film.first)) / this.#length;
  }

  #place(element, first, last) {
    element.style.left = `${this.#percent(first)}%`;
    element.style.right = `${100 - this.#percent(last + 1)}%`;
    return element;
  }

  /** One edge at `frame`; it pushes the other along rather than crossing it. */
  #moved(edge, frame) {
    const { start, end } = this.#frames;
    const to = clamp(frame, this.view.film.first, this.view.film.last);
    if (edge === "start") return { start: to, end: Math.max(end, to) };
    return { start: Math.min(start, to), end: to };
  }

  #save(frames) {
    this.correction.save({ sign: this.number.value, ...frames });
  }

  /** Drag a handle, or bring the nearer one to where the track was pressed. */
  #grab(event, handle) {
    if (event.button !== 0) return;
    const frameAt = ({ clientX }) => {
      const { left, width } = this.track.getBoundingClientRect();
      return this.view.film.first + ((clientX - left) / width) * this.#length - 0.5;
    };
    const before = this.#frames;
    const edge = handle ?? (2 * frameAt(event) < before.start + before.end ? "start" : "end");
    const offset = handle ? before[edge] - frameAt(event) : 0;
    const move = (next) => {
      this.#dragged = before;
      this.#dragged = this.#moved(edge, Math.round(frameAt(next) + offset));
      this.draw();
    };
    if (!handle) move(event);
    drag(event, this.track, move, () => {
      const frames = this.#dragged;
      this.#dragged = null;
      if (frames) this.#save(frames);
      this.handles[EDGES.indexOf(edge)].focus({ preventScroll: true });
    });
  }
}
