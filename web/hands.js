// The hand editor on Correct Hands: drag finger joints over the enlarged video frame.
import { CANVAS, button, html, nudges, onKeys, rounded, svg, tabs, toolbar } from "./dom.js";
import { Stage, toCanvas, toVideo } from "./stage.js";

const SIDES = ["left", "right"];
const FINGERS = ["thumb", "index", "middle", "ring", "little"];
const COLOURS = ["#ff5d5d", "#ffd23f", "#3ddc84", "#38b6ff", "#d28bff"];
const PALM = [0, 1, 5, 9, 13, 17];
const DEPTH_STEP = 0.05; // shoulder widths
// An open right hand, palm to the viewer, as base and tip of each finger: [across, along].
const OPEN_HAND = [
  [
    [0.14, 0.1],
    [0.52, 0.55],
  ],
  [
    [0.17, 0.5],
    [0.28, 0.94],
  ],
  [
    [0.04, 0.52],
    [0.06, 1],
  ],
  [
    [-0.08, 0.5],
    [-0.14, 0.94],
  ],
  [
    [-0.19, 0.44],
    [-0.33, 0.78],
  ],
];

const fingerOf = (joint) => Math.ceil(joint / 4) - 1;
const jointName = (joint) =>
  joint
    ? `${FINGERS[fingerOf(joint)]} ${["tip", "base", "middle joint", "last joint"][joint % 4]}`
    : "wrist";

function openHand([elbow, wrist], size, side) {
  const angle = Math.atan2(wrist[1] - elbow[1], wrist[0] - elbow[0]);
  const [cos, sin] = [Math.cos(angle) * size, Math.sin(angle) * size];
  const joints = OPEN_HAND.flatMap(([base, tip]) =>
    [0, 0.42, 0.73, 1].map((t) => base.map((value, axis) => value + t * (tip[axis] - value))),
  );
  return [[0, 0], ...joints].map(([across, along]) => {
    const outward = side ? across : -across;
    return [wrist[0] + along * cos - outward * sin, wrist[1] + along * sin + outward * cos, 0];
  });
}

export class HandEditor {
  static width = 420;
  static height = 520;
  static grows = true;
  static purpose = "see the hands";
  #dragged = null;
  #joint = null;

  constructor(node, correction) {
    this.correction = correction;
    this.stage = new Stage({
      label: "Finger joints",
      redraw: () => this.draw(),
      onkeydown: onKeys(nudges((dx, dy) => this.#shift([this.#joint], [dx, dy, 0]))),
    });
    this.poses = html("span", { class: "ss-tabs" });
    this.sides = html("span", { class: "ss-tabs ss-right" });
    this.nearer = button(
      "Nearer",
      "Bring the chosen joint, and its finger beyond it, forward",
      () => this.#deepen(-1),
    );
    this.farther = button("Farther", "Send the chosen joint, and its finger beyond it, back", () =>
      this.#deepen(1),
    );
    this.add = button("Add hand", "The tracker found no hand here: start from an open one", () => {
      this.#save(openHand(this.#forearm, 0.5 * this.#key.unit, this.side));
      this.#choose(this.pose, this.side);
    });
    this.elements = [
      toolbar(this.poses, this.sides),
      this.stage.element,
      toolbar(this.nearer, this.farther, this.add, correction.buttons()),
    ];
  }

  show(view) {
    const same = view.clip === this.view?.clip && String(view.crop) === String(this.view.crop);
    this.view = view;
    if (same && view.keys[this.pose]) return;
    this.#choose(view.keys.length - 1, view.signing === "left" ? 0 : 1);
  }

  draw() {
    const joints = this.#joints;
    const poses = this.view.keys.map((key, i) => [i, `${key.pose} (${key.frame})`]);
    const sides = SIDES.map((name, side) => [side, `${name} hand`]);
    this.poses.replaceChildren(...tabs(poses, this.pose, (pose) => this.#choose(pose, this.side)));
    this.sides.replaceChildren(...tabs(sides, this.side, (side) => this.#choose(this.pose, side)));
    this.add.hidden = Boolean(joints);
    this.nearer.disabled = this.farther.disabled = !joints || !this.#joint;
    this.stage.show(this.#key.image, joints ? this.#skeleton(joints) : []);
  }

  get #key() {
    return this.view.keys[this.pose];
  }

  /** Elbow and wrist; an upright forearm in the middle if the wrist is out of the picture. */
  get #forearm() {
    const forearm = this.#key.forearms[this.side];
    if (forearm?.[1].every((value) => value > 0 && value < 0.9 * CANVAS)) return forearm;
    return [1, 0.75].map((height) => [CANVAS / 2, height * CANVAS]);
  }

  #isShown = ({ frame, side }) => frame === this.#key.frame && side === SIDES[this.side];

  get #joints() {
    const placed = this.correction.fields?.hands?.findLast(this.#isShown);
    const corrected = placed?.joints?.map((joint) => toCanvas(joint, this.view.crop));
    return this.#dragged ?? corrected ?? this.#key.hands[this.side];
  }

  #choose(pose, side) {
    [this.pose, this.side, this.#joint] = [pose, side, null];
    const [xs, ys] = [0, 1].map((axis) => this.#joints?.map((joint) => joint[axis]) ?? [0, CANVAS]);
    const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
    const span = (values) => Math.max(...values) - Math.min(...values);
    const room = Math.max(1.5 * span(xs), 1.5 * span(ys), 0.7 * this.#key.unit);
    this.stage.box = { x: middle(xs), y: middle(ys), side: Math.min(room, CANVAS) };
    this.draw();
  }

  /** The palm, then the fingers from far to near, so that their order in depth shows. */
  #skeleton(joints) {
    const { grip } = this.stage;
    const points = (chain) => chain.map((joint) => joints[joint].slice(0, 2)).join(" ");
    const dot = (joint, fill) =>
      svg(
        "circle",
        {
          class: `ss-grip${joint === this.#joint ? " ss-selected" : ""}`,
          "data-joint": joint,
          cx: joints[joint][0],
          cy: joints[joint][1],
          r: grip * (joint % 4 ? 0.8 : 1.05),
          fill,
          onpointerdown: (event) => this.#grab(event, joint),
        },
        svg("title", {}, jointName(joint)),
      );
    const depth = (chain) => chain.reduce((sum, joint) => sum + joints[joint][2], 0);
    const chains = FINGERS.map((_, finger) => [1, 2, 3, 4].map((joint) => 4 * finger + joint));
    const fingers = chains
      .sort((one, other) => depth(other) - depth(one))
      .flatMap((chain) => {
        const stroke = COLOURS[fingerOf(chain[0])];
        const bones = svg("polyline", { class: "ss-bones", points: points(chain), stroke });
        return [bones, ...chain.map((joint) => dot(joint, stroke))];
      });
    const palm = svg(
      "polygon",
      { class: "ss-palm", points: points(PALM), onpointerdown: (event) => this.#grab(event, null) },
      svg("title", {}, "Drag the palm to move the whole hand"),
    );
    return [palm, dot(0, "#fff"), ...fingers];
  }

  #grab(event, joint) {
    const before = this.#joints;
    this.#joint = joint;
    const move = (dx, dy) => {
      this.#dragged = before.map(([x, y, z], i) =>
        joint === null || i === joint ? [x + dx, y + dy, z] : [x, y, z],
      );
      this.draw();
    };
    this.stage.drag(event, move, () => {
      const joints = this.#dragged;
      this.#dragged = null;
      if (joints) this.#save(joints);
      else this.draw();
    });
  }

  #deepen(direction) {
    const beyond = [0, 1, 2, 3]
      .map((step) => this.#joint + step)
      .filter((joint) => fingerOf(joint) === fingerOf(this.#joint));
    this.#shift(beyond, [0, 0, direction * DEPTH_STEP * this.#key.unit]);
  }

  #shift(chosen, by) {
    if (this.#joint === null || !this.#joints) return;
    const shifted = (point) => point.map((value, axis) => value + by[axis]);
    this.#save(this.#joints.map((point, i) => (chosen.includes(i) ? shifted(point) : point)));
  }

  #save(joints) {
    const drawn = this.view.keys.map((key) => key.frame);
    const others = (this.correction.fields?.hands ?? []).filter(
      (hand) => drawn.includes(hand.frame) && !this.#isShown(hand),
    );
    const placed = {
      frame: this.#key.frame,
      side: SIDES[this.side],
      joints: joints.map((joint) => toVideo(joint, this.view.crop).map(rounded)),
    };
    this.correction.save({ hands: [...others, placed] });
  }
}
