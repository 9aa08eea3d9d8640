// The DOM widget on a node: its editor, if it has one, above the last run's report.
import { Correction } from "./correction.js";
import { html } from "./dom.js";

const REPORT_HEIGHT = 76;
const latest = new Map(); // the newest panel's element for each place in a graph

/** When undo or a reload rebuilds a node, the Vue renderer goes on showing its old element. */
function displaceOlder(node, element) {
  if (!node.graph) return;
  const place = `${node.graph.isRootGraph ? "" : node.graph.id}:${node.id}`;
  const older = latest.get(place);
  if (older?.isConnected && !element.isConnected) older.replaceWith(element);
  latest.set(place, element);
}

export class Panel {
  #view = null;

  constructor(node, Editor) {
    this.node = node;
    const corrects = Editor && node.widgets?.some((widget) => widget.name === "correction");
    this.correction = corrects ? new Correction(node, () => this.draw()) : null;
    this.editor = Editor ? new Editor(node, this.correction) : null;
    this.hint = html("p", { class: "ss-hint" });
    this.report = html("div", { class: "ss-report", role: "status", "data-capture-wheel": "true" });
    this.body = html("div", { class: "ss-editor" }, this.editor?.elements ?? []);

    const height = Editor?.height ?? REPORT_HEIGHT;
    this.element = html(
      "div",
      { class: "signsketch", "data-node-type": node.comfyClass, style: `--ss-height: ${height}px` },
      this.editor && [this.hint, this.body],
      this.report,
    );
    const name = Editor?.widgetName ?? "signsketch";
    const widget = node.addDOMWidget(name, "signsketch", this.element, {
      serialize: false,
      hideOnZoom: false,
      getMinHeight: () => height + 20,
      getValue: () => this.editor?.widgetValue ?? "",
      setValue: (value) => this.editor?.receive?.(value),
    });
    widget.serialize = false;
    if (!Editor?.grows) {
      // A fixed height leaves the node's spare room to its image preview.
      Object.assign(widget, { computeLayoutSize: undefined, computeSize: () => [0, height + 16] });
    }
    const [width, least] = node.computeSize();
    node.setSize([
      Math.max(node.size[0], width, Editor?.width ?? 0),
      Math.max(node.size[1], least),
    ]);
    this.draw();
  }

  show(view) {
    this.#view = view;
    if (this.correction) this.correction.view = view;
    this.editor?.show(view);
    this.draw();
  }

  draw() {
    const view = this.#view;
    displaceOlder(this.node, this.element);
    this.body.hidden = this.report.hidden = !view;
    this.hint.hidden = Boolean(view);
    if (!view) {
      const kept = this.correction?.text ? "A correction is kept here. " : "";
      this.hint.textContent = `${kept}Run the workflow to ${this.editor?.constructor.purpose}.`;
      return;
    }
    this.editor?.draw();
    this.correction?.updateButtons();
    const wired = this.correction?.isWired;
    const pending = this.correction && !wired && this.correction.text !== view.correction;
    this.body.inert = Boolean(wired);
    this.report.replaceChildren(
      html(
        "p",
        { class: pending && "ss-pending" },
        pending ? "Edited. Run to redraw." : view.summary,
      ),
      wired ? html("p", {}, "The correction comes from a wire, so it cannot be edited here.") : "",
      html(
        "ul",
        { "aria-label": "Doubts" },
        view.doubts.map((doubt) => html("li", {}, doubt)),
      ),
    );
  }
}
