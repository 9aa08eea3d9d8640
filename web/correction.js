// A node's `correction` widget: the only place where an edit is kept.
import { app } from "../../scripts/app.js";
import { button } from "./dom.js";

export class Correction {
  view = null; // what the node reported on its last run
  #earlier = [];

  constructor(node, changed) {
    this.node = node;
    this.widget = node.widgets.find((widget) => widget.name === "correction");
    const callback = this.widget.callback;
    this.widget.callback = function (...values) {
      callback?.apply(this, values);
      changed();
    };
    this.undoButton = button("Undo", "Take back the last edit", () => this.undo());
    this.adoptButton = button("Use on this clip", "Apply it to this clip after all", () =>
      this.save(this.#stored),
    );
  }

  get text() {
    return this.widget.value ?? "";
  }

  /** A wire decides the value then, so an edit here would be ignored. */
  get isWired() {
    return this.node.inputs.some((input) => input.name === "correction" && input.link != null);
  }

  get #stored() {
    try {
      const stored = JSON.parse(this.text);
      return stored?.version <= this.view.version ? stored : null;
    } catch {
      return null; // the next run says what is wrong with it
    }
  }

  /** The correction's fields, if it belongs to the clip that is shown. */
  get fields() {
    return this.#stored?.clip === this.view.clip ? this.#stored : null;
  }

  save(fields) {
    const binding = { version: this.view.version, clip: this.view.clip };
    this.#replace(JSON.stringify({ ...binding, ...fields, ...binding }));
  }

  reset() {
    this.#replace("");
  }

  undo() {
    if (this.#earlier.length) this.#write(this.#earlier.pop());
  }

  /** The buttons that every editor ends with. */
  buttons(resetLabel = "Reset") {
    this.resetButton = button(resetLabel, "Discard the correction", () => this.reset());
    this.undoButton.classList.add("ss-right");
    return [this.undoButton, this.resetButton, this.adoptButton];
  }

  updateButtons() {
    this.undoButton.disabled = !this.#earlier.length;
    this.resetButton.disabled = !this.text;
    this.adoptButton.hidden = !this.#stored || Boolean(this.fields);
  }

  #replace(text) {
    if (text !== this.text) this.#earlier.push(this.text);
    this.#write(text);
  }

  #write(text) {
    app.canvas.emitBeforeChange(); // one step in ComfyUI's own undo, and "unsaved" on the tab
    this.widget.value = text;
    this.widget.callback(text);
    app.canvas.emitAfterChange();
    this.node.setDirtyCanvas(true);
  }
}
