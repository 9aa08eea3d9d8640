// Review: the clip loops beside the drawing.
import { button, fileUrl, html, toolbar } from "./dom.js";
import { FrameView, preload } from "./film.js";

const LEAD_SECONDS = 0.3; // of the clip before and after the sign
const PAUSE_MS = 500; // on the two frames that were drawn

export class Review {
  static width = 680;
  static height = 500;
  static grows = true;
  static purpose = "compare clip and drawing";
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;

  constructor() {
    this.clip = new FrameView("The clip");
    this.caption = html("figcaption");
    this.drawing = html("img");
    this.play = button("", "Start or stop the loop", () => this.#setPlaying(!this.playing));
    this.position = html("input", {
      type: "range",
      "aria-label": "Frame",
      oninput: () => {
        this.frame = this.position.valueAsNumber;
        this.#setPlaying(false);
      },
    });
    const select = (label, options) =>
      html(
        "select",
        { "aria-label": label },
        options.map(([value, text]) => html("option", { value }, text)),
      );
    this.speed = select("Speed", [
      [0.5, "half speed"],
      [1, "full speed"],
      [0.25, "quarter speed"],
    ]);
    this.span = select("Loop", [
      ["sign", "the sign"],
      ["clip", "the whole clip"],
    ]);
    const paper = html("div", { class: "ss-frame" }, this.drawing);
    this.elements = [
      html(
        "div",
        { class: "ss-pair" },
        html("figure", {}, this.clip.element, this.caption),
        html("figure", {}, paper, html("figcaption", {}, "The drawing")),
      ),
      toolbar(this.play, this.position, this.speed, this.span),
    ];
  }

  show(view) {
    this.view = view;
    this.sheets = preload(view.film);
    this.frame = view.start;
    Object.assign(this.drawing, { src: fileUrl(view.drawing), alt: view.alt_text });
    Object.assign(this.position, { min: view.film.first, max: view.film.last });
    this.#setPlaying(this.playing);
  }

  draw() {
    const { film, start, end } = this.view;
    const edge = { [start]: ": the start pose", [end]: ": the end pose" }[this.frame] ?? "";
    this.clip.show(film, this.frame);
    this.caption.textContent = `Frame ${this.frame}${edge}`;
    this.position.value = this.frame;
    this.play.textContent = this.playing ? "Pause" : "Play";
  }

  stop() {
    clearTimeout(this.timer);
  }

  #setPlaying(playing) {
    this.stop();
    this.playing = playing;
    this.draw();
    if (playing) this.#wait();
  }

  #wait() {
    const { film, start, end } = this.view;
    const rests = this.span.value === "sign" && [start, end].includes(this.frame);
    const delay = 1000 / film.rate / this.speed.value;
    this.timer = setTimeout(() => this.#step(), rests ? PAUSE_MS : delay);
  }

  #step() {
    const { film, start, end } = this.view;
    const lead = this.span.value === "sign" ? Math.round(LEAD_SECONDS * film.rate) : Infinity;
    const [first, last] = [Math.max(start - lead, film.first), Math.min(end + lead, film.last)];
    const { top, bottom, left, right } = this.clip.element.getBoundingClientRect();
    const inView = bottom > 0 && right > 0 && top < innerHeight && left < innerWidth;
    if (inView && !document.hidden) {
      this.frame = this.frame >= first && this.frame < last ? this.frame + 1 : first;
      this.draw();
    }
    this.#wait();
  }
}
