// Building elements, and following the pointer over them.
import { api } from "../../scripts/api.js";

export const CANVAS = 1024;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean)); // strings become text, never markup
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, title, onclick) =>
  html("button", { type: "button", title, onclick }, label);

export const toolbar = (...children) => html("div", { class: "ss-tools" }, ...children);

/** Buttons of which one is pressed. `choices` is a list of [value, label]. */
export function tabs(choices, current, choose) {
  return choices.map(([value, label]) =>
    html(
      "button",
      { type: "button", "aria-pressed": String(value === current), onclick: () => choose(value) },
      label,
    ),
  );
}

export const fileUrl = (reference) => api.apiURL(`/view?${new URLSearchParams(reference)}`);

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const rounded = (value) => Math.round(value * 100) / 100;

/** Report a drag that began with `event`. `surface` must outlive redraws of what was grabbed. */
export function drag(event, surface, move, finish) {
  if (event.button !== 0) return;
  event.stopPropagation();
  surface.setPointerCapture(event.pointerId);
  const listening = new AbortController();
  const { signal } = listening;
  let moved = false;
  const follow = (next) => {
    moved ||= Math.hypot(next.clientX - event.clientX, next.clientY - event.clientY) > 2;
    if (moved) move(next);
  };
  const end = () => {
    listening.abort();
    finish?.(moved);
  };
  surface.addEventListener("pointermove", follow, { signal });
  surface.addEventListener("pointerup", end, { signal });
  surface.addEventListener("pointercancel", end, { signal });
}

/** Handle the keys named in `actions` here, so that Delete, say, does not remove the node. */
export const onKeys = (actions) => (event) => {
  const action = actions[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  event.stopPropagation();
  action(event.shiftKey ? 5 : 1);
};

export const nudges = (move) => ({
  ArrowLeft: (step) => move(-step, 0),
  ArrowRight: (step) => move(step, 0),
  ArrowUp: (step) => move(0, -step),
  ArrowDown: (step) => move(0, step),
});
