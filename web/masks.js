// Paint Mask: ComfyUI's own mask editor, with the result kept in the workflow and not in a file.
import { app } from "../../scripts/app.js";
import { CANVAS, button, fileUrl, html, toolbar } from "./dom.js";

/** The lengths of alternately unpainted and painted stretches. Paint is transparency. */
async function runsOf(url) {
  const picture = html("img", { src: url, crossorigin: "anonymous" });
  await picture.decode();
  const context = new OffscreenCanvas(CANVAS, CANVAS).getContext("2d");
  context.drawImage(picture, 0, 0, CANVAS, CANVAS);
  const { data } = context.getImageData(0, 0, CANVAS, CANVAS);
  const runs = [0];
  for (let i = 3; i < data.length; i += 4) {
    if (data[i] < 128 === (runs.length % 2 === 1)) runs.push(0);
    runs[runs.length - 1]++;
  }
  return runs;
}

export class MaskPainter {
  static width = 380;
  static height = 110;
  static purpose = "see the mask";
  // The mask editor opens the file in the widget of this name, and puts its result there.
  static widgetName = "image";
  #painted = null;

  constructor(node, correction) {
    this.node = node;
    this.correction = correction;
    this.paint = button("Paint", "Open this mask in the mask editor", () => this.#open());
    this.elements = [toolbar(this.paint, correction.buttons())];
    this.choices = node.widgets.filter(({ name }) => name === "pose" || name === "part");
    for (const widget of this.choices) {
      const callback = widget.callback;
      widget.callback = (...values) => {
        callback?.apply(widget, values);
        if (this.view) this.draw();
      };
    }
  }

  show(view) {
    [this.view, this.#painted] = [view, null];
  }

  draw() {
    const isShown = this.choices.every(({ name, value }) => this.view[name] === value);
    this.paint.disabled = !isShown;
    this.paint.textContent = isShown ? "Paint" : "Run to show this part";
  }

  get widgetValue() {
    if (this.#painted?.correction === this.correction.text) return this.#painted.file;
    const image = this.view?.image;
    return image ? `${image.subfolder}/${image.filename} [${image.type}]` : "";
  }

  async receive(file) {
    const [, subfolder = "", filename, type] = /^(?:(.*)\/)?(.+) \[(\w+)\]$/.exec(file) ?? [];
    if (!this.view || !filename || file === this.widgetValue) return;
    const { frame, frames, part, crop } = this.view;
    const runs = await runsOf(fileUrl({ filename, subfolder, type }));
    const others = (this.correction.fields?.masks ?? []).filter(
      (mask) => frames.includes(mask.frame) && (mask.frame !== frame || mask.part !== part),
    );
    this.correction.save({ masks: [...others, { frame, part, crop, runs }] });
    this.#painted = { file, correction: this.correction.text };
  }

  #open() {
    this.node.previewMediaType = "image";
    app.canvas.selectItems([this.node]);
    app.extensionManager.command.execute("Comfy.MaskEditor.OpenMaskEditor");
  }
}
