// Gives SignSketch's nodes their editors and reports, in both of ComfyUI's renderers.
import { app } from "../../scripts/app.js";
import { ArrowEditor } from "./arrows.js";
import { html } from "./dom.js";
import { HandEditor } from "./hands.js";
import { MaskPainter } from "./masks.js";
import { Panel } from "./panel.js";
import { Review } from "./review.js";
import { Timeline } from "./timeline.js";

const EDITORS = {
  SignSegment: Timeline,
  SignHands: HandEditor,
  SignPaintMask: MaskPainter,
  SplineArrows: ArrowEditor,
  SignReview: Review,
};
const panels = new WeakMap();

function show(node, output) {
  const view = output?.signsketch?.at(-1);
  if (!node || !view) return;
  if (!panels.has(node)) panels.set(node, new Panel(node));
  panels.get(node).show(view);
}

function after(node, method, action) {
  const original = node[method];
  node[method] = function (...values) {
    const result = original?.apply(this, values);
    action(...values);
    return result;
  };
}

/** Load Video's player counts as an input from the moment it has loaded, so a run made before
 * that moment would be repeated whole, tracking included, after the first correction. */
function keepPreviewOutOfRuns(node) {
  after(node, "addDOMWidget", () => {
    const preview = node.widgets.find((widget) => widget.name === "video-preview");
    if (preview) preview.options.serialize = false;
  });
}

/** A locator is "<node>", or "<subgraph>:<node>". */
function findNode(locator) {
  const [id, subgraph] = locator.split(":").reverse();
  return (subgraph ? app.rootGraph.subgraphs.get(subgraph) : app.rootGraph)?.getNodeById(id);
}

app.registerExtension({
  name: "SignSketch",

  init() {
    const href = new URL("signsketch.css", import.meta.url);
    document.head.append(html("link", { rel: "stylesheet", href }));
  },

  nodeCreated(node) {
    if (node.comfyClass === "LoadVideo") keepPreviewOutOfRuns(node);
    if (!node.constructor.nodeData?.category?.startsWith("SignSketch")) return;
    after(node, "onExecuted", (output) => show(node, output));
    const Editor = EDITORS[node.comfyClass];
    if (!Editor) return;
    const panel = new Panel(node, Editor);
    panels.set(node, panel);
    after(node, "onConfigure", () => panel.draw());
    after(node, "onConnectionsChange", () => panel.correction && panel.draw());
    after(node, "onRemoved", () => panel.editor.stop?.());
  },

  // Undoing, and switching tabs, build the nodes anew and then restore their outputs.
  onNodeOutputsUpdated(outputs) {
    for (const [locator, output] of Object.entries(outputs)) show(findNode(locator), output);
  },
});
