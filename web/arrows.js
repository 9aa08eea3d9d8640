// The arrow editor on Spline Arrows: edit the movement marks over the actual drawing.
import { button, html, nudges, onKeys, rounded, svg, tabs, toolbar } from "./dom.js";
import { KINDS, SAMPLES, centreLine, distance, isRing, markShape, through } from "./mark_shapes.js";
import { Stage, toCanvas, toVideo } from "./stage.js";

const MAX_POINTS = 32;
const MAX_MARKS = 64;

export class ArrowEditor {
  static width = 480;
  static height = 580;
  static grows = true;
  static purpose = "edit the arrows";
  part = 0;
  #dragged = null;
  #placing = null; // the kind of mark that the next press on the drawing adds
  #mark = 0;
  #point = null;

  constructor(node, correction) {
    this.correction = correction;
    const remove = () => this.#remove(this.#point);
    this.stage = new Stage({
      label: "Movement marks",
      redraw: () => this.draw(),
      press: (event) => this.#place(event),
      onkeydown: onKeys({
        ...nudges((dx, dy) => this.#change((mark) => this.#shift(mark, this.#point, dx, dy))),
        Delete: remove,
        Backspace: remove,
        Escape: () => this.#arm(null),
      }),
    });
    this.adders = {
      arrow: button("Add arrow", "Then drag on the drawing from tail to head", () =>
        this.#arm("arrow"),
      ),
      contact: button("Add contact", "Then click where the hand touches", () =>
        this.#arm("contact"),
      ),
    };
    this.kind = html(
      "select",
      { "aria-label": "Kind of mark", onchange: () => this.#setKind(this.kind.value) },
      Object.entries(KINDS).map(([value, label]) => html("option", { value }, label)),
    );
    this.reverse = button("Reverse", "Point the chosen mark the other way", () =>
      this.#change((mark) => this.#turn(mark)),
    );
    this.remove = button(
      "Delete",
      "Delete the chosen mark. The Delete key removes one point.",
      () => this.#remove(null),
    );
    this.parts = html("span", { class: "ss-tabs" });
    this.elements = [
      toolbar(Object.values(this.adders), this.kind, this.reverse, this.remove),
      this.stage.element,
      toolbar(this.parts, correction.buttons()),
    ];
  }

  show(view) {
    this.view = view;
    this.part = Math.min(this.part, view.backdrops.length - 1);
  }

  draw() {
    const { backdrops, colour, width } = this.view;
    const marks = this.#marks;
    if (marks[this.#mark]?.part !== this.part) {
      [this.#mark, this.#point] = [marks.findIndex((mark) => mark.part === this.part), null];
    }
    const chosen = marks[this.#mark];
    this.kind.disabled = this.reverse.disabled = this.remove.disabled = !chosen;
    this.kind.value = chosen?.kind ?? "arrow";
    for (const [kind, adder] of Object.entries(this.adders)) {
      adder.ariaPressed = kind === this.#placing;
      adder.disabled = marks.length >= MAX_MARKS;
    }
    this.stage.element.classList.toggle("ss-placing", Boolean(this.#placing));
    const parts = backdrops.length > 1 ? backdrops.map((_, i) => [i, `Part ${i + 1}`]) : [];
    const choose = (part) => {
      this.part = part;
      this.draw();
    };
    this.parts.replaceChildren(...tabs(parts, this.part, choose));

    const shapes = marks.flatMap((mark, index) => {
      if (mark.part !== this.part) return [];
      const body = svg("polyline", {
        class: "ss-body",
        "data-mark": index,
        points: centreLine(mark).join(" "),
        onpointerdown: (event) => this.#grab(event, index, null),
      });
      return [markShape(mark, colour, width), body];
    });
    this.stage.show(backdrops[this.part], [shapes, chosen ? this.#grips(chosen) : []]);
  }

  /** A copy of the marks as they stand, free to be changed. */
  get #marks() {
    const { view, correction } = this;
    const refused = correction.text === view.correction && !view.applied;
    const sameView = (correction.fields?.view ?? "front") === view.view;
    const { marks, crop } = (!refused && sameView && correction.fields) || view;
    const here = (point) => toCanvas(toVideo(point, crop), view.crop);
    if (this.#dragged) return structuredClone(this.#dragged);
    const part = (mark) => Math.min(mark.part ?? 0, view.backdrops.length - 1);
    return marks.map((mark) => ({ ...mark, part: part(mark), points: mark.points.map(here) }));
  }

  /** A dot on each control point, and a smaller one between two, which adds a point. */
  #grips({ kind, points }) {
    const { grip } = this.stage;
    const dot = ([cx, cy], r, attributes, title) =>
      svg("circle", { cx, cy, r, ...attributes }, svg("title", {}, title));
    const dots = points.map((point, i) =>
      dot(
        point,
        0.75 * grip,
        {
          class: `ss-grip ss-point${i === this.#point ? " ss-selected" : ""}`,
          "data-point": i,
          onpointerdown: (event) => this.#grab(event, this.#mark, i),
        },
        "Drag to move this point",
      ),
    );
    if (kind === "contact") return dots.slice(-1);
    if (points.length >= MAX_POINTS) return dots;
    const curve = through(points, isRing(kind) && points.length > 2);
    const middles = curve.filter((_, i) => i % SAMPLES === SAMPLES / 2);
    const adders = middles.map((middle, i) => {
      const attributes = {
        class: "ss-grip ss-between",
        onpointerdown: (event) => this.#grab(event, this.#mark, i + 1, middle),
      };
      const hasRoom = distance(middle, points[i]) > 1.6 * grip;
      return hasRoom && dot(middle, 0.5 * grip, attributes, "Drag to bend the line here");
    });
    return [...adders, ...dots];
  }

  #arm(kind) {
    this.#placing = kind === this.#placing ? null : kind;
    this.draw();
  }

  #place(event) {
    const kind = this.#placing;
    if (!kind || event.button !== 0) return false;
    const [x, y] = this.stage.point(event);
    const others = this.#marks;
    const stretch = (dx, dy) => {
      const head = [x + dx, y + dy];
      const points = kind === "contact" ? [head] : [[x, y], head];
      this.#dragged = [...others, { kind, points, part: this.part, side: null }];
      this.draw();
    };
    [this.#mark, this.#point, this.#placing] = [others.length, null, null];
    stretch(kind === "contact" ? 0 : 120, 0);
    this.stage.drag(event, stretch, () => this.#drop());
    return true;
  }

  /** Drag a whole mark, one of its points, or a point that is `inserted` at that place. */
  #grab(event, mark, point, inserted) {
    const before = this.#marks;
    [this.#mark, this.#point] = [mark, inserted ? null : point];
    if (inserted) before[mark].points.splice(point, 0, inserted);
    const move = (dx, dy) => {
      [this.#dragged, this.#point] = [structuredClone(before), point];
      this.#shift(this.#dragged[mark], point, dx, dy);
      this.draw();
    };
    this.stage.drag(event, move, () => this.#drop());
  }

  #drop() {
    const marks = this.#dragged;
    this.#dragged = null;
    if (marks) this.#save(marks);
    else this.draw();
  }

  #shift(mark, point, dx, dy) {
    mark.points = mark.points.map(([x, y], i) =>
      point === null || i === point ? [x + dx, y + dy] : [x, y],
    );
  }

  #turn(mark) {
    if (isRing(mark.kind) && mark.points.length === 2) {
      // Two points are a diameter that runs clockwise from either end, so spell the circle out.
      mark.points = centreLine(mark).filter((_, i) => i > 0 && i % 6 === 0);
    }
    mark.points.reverse();
    this.#point = null;
  }

  #setKind(kind) {
    this.#change((mark) => {
      const [x, y] = mark.points[0];
      if (kind !== "contact" && mark.points.length < 2) mark.points.unshift([x - 80, y]);
      mark.kind = kind;
    });
  }

  /** Remove one point of the chosen mark or, failing that, the mark. */
  #remove(point) {
    this.#point = null;
    this.#change((mark, marks) => {
      const canSpare = point !== null && mark.points.length > 2 && mark.kind !== "contact";
      if (canSpare) mark.points.splice(point, 1);
      else marks.splice(this.#mark, 1);
    });
  }

  #change(edit) {
    const marks = this.#marks;
    if (!marks[this.#mark]) return;
    edit(marks[this.#mark], marks);
    this.#save(marks);
  }

  #save(marks) {
    const { start, end, crop, view } = this.view;
    for (const mark of marks) mark.points = mark.points.map((point) => point.map(rounded));
    this.correction.save({ start, end, crop, view, marks });
  }
}
