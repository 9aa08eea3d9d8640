// A quick sketch of each kind of mark, for the editor. drawing/marks/arrows.py draws the real ones.
import { svg } from "./dom.js";

export const KINDS = {
  arrow: "arrow",
  double: "repeated",
  both_ways: "back and forth",
  toward: "toward the viewer",
  away: "away from the viewer",
  ring: "circle",
  double_ring: "repeated circle",
  twist: "twist",
  wiggle: "wiggle",
  contact: "contact star",
  bar: "contact bar",
};
const TAPERS = { toward: [0.15, 2], away: [2.3, 0.4], twist: [0.3, 1] };
export const SAMPLES = 16; // points of a centre line between two control points

export const isRing = (kind) => kind === "ring" || kind === "double_ring";
export const distance = (a, b) => Math.hypot(b[0] - a[0], b[1] - a[1]);
const mix = (a, b, t) => [a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])];

/** The centripetal Catmull-Rom spline through the points. */
export function through(points, closed) {
  const [first, last] = [points[0], points.at(-1)];
  const padded = closed
    ? [last, ...points, first, points[1]]
    : [mix(points[1], first, 2), ...points, mix(points.at(-2), last, 2)];
  const curve = [];
  for (let i = 0; i + 3 < padded.length; i++) {
    const four = padded.slice(i, i + 4);
    const knots = [0];
    for (const j of [1, 2, 3])
      knots.push(knots.at(-1) + distance(four[j - 1], four[j]) ** 0.5 + 1e-3);
    for (let step = 0; step < SAMPLES; step++) {
      const t = knots[1] + (step / SAMPLES) * (knots[2] - knots[1]);
      const blend = (a, b, from, to) => mix(a, b, (t - knots[from]) / (knots[to] - knots[from]));
      const [a, b, c] = [0, 1, 2].map((j) => blend(four[j], four[j + 1], j, j + 1));
      curve.push(blend(blend(a, b, 0, 2), blend(b, c, 1, 3), 1, 2));
    }
  }
  return [...curve, padded.at(-2)];
}

export function centreLine({ kind, points }) {
  if (kind === "contact" || points.length < 2) return [points.at(-1), points.at(-1)];
  if (!isRing(kind)) return through(points, false);
  if (points.length > 2) return through([points.at(-1), ...points.slice(0, -1)], true);
  const [x, y] = mix(...points, 0.5);
  const [dx, dy] = [points[1][0] - x, points[1][1] - y];
  return Array.from({ length: 49 }, (_, i) => {
    const [cos, sin] = [Math.cos((i * Math.PI) / 24), Math.sin((i * Math.PI) / 24)];
    return [x + dx * cos - dy * sin, y + dx * sin + dy * cos];
  });
}

/** The curve's length, and a function from (distance along, distance aside) to a point. */
function measure(curve) {
  const sums = [0];
  for (let i = 1; i < curve.length; i++) sums.push(sums.at(-1) + distance(curve[i - 1], curve[i]));
  const at = (along, aside = 0) => {
    const found = sums.findIndex((sum) => sum > along);
    const i = found < 0 ? sums.length - 1 : Math.max(found, 1);
    const [a, b, span] = [curve[i - 1], curve[i], sums[i] - sums[i - 1] || 1];
    const [x, y] = mix(a, b, (along - sums[i - 1]) / span);
    return [x - (aside * (b[1] - a[1])) / span, y + (aside * (b[0] - a[0])) / span];
  };
  return [sums.at(-1), at];
}

function polygons({ kind, points }, width) {
  if (kind === "contact") {
    const [x, y] = points.at(-1);
    const spoke = (_, i) => {
      const [radius, angle] = [width * (i % 2 ? 0.65 : 1.45), (i * Math.PI) / 6];
      return [x + radius * Math.sin(angle), y + radius * Math.cos(angle)];
    };
    return [Array.from({ length: 12 }, spoke)];
  }
  const [length, at] = measure(centreLine({ kind, points }));
  const ribbon = (from, to, [tail, neck], steps = 48, swing = 0) => {
    const edge = (sign) =>
      Array.from({ length: steps + 1 }, (_, i) => {
        const half = (width * (tail + ((neck - tail) * i) / steps)) / 2;
        return at(from + ((to - from) * i) / steps, sign * half + swing * (-1) ** i);
      });
    return [...edge(1), ...edge(-1).reverse()];
  };
  if (kind === "bar") return [ribbon(0, length, [0.9, 0.9])];
  if (kind === "wiggle") {
    return [
      ribbon(0, length, [0.8, 0.8], Math.max(Math.round(length / width / 1.25), 4), 0.7 * width),
    ];
  }
  const reach = Math.min(3.1 * width * (kind === "toward" ? 1.3 : 1), length / 2.5);
  const head = (tip, base) => [at(tip), at(base, reach / 2), at(base, -reach / 2)];
  const start = kind === "both_ways" ? 0.9 * reach : isRing(kind) ? width : 0;
  return [
    ribbon(start, length - 0.9 * reach, TAPERS[kind] ?? [0.9, 1]),
    head(length, length - reach),
    kind.startsWith("double") && head(length - 0.8 * reach, length - 1.8 * reach),
    kind === "both_ways" && head(0, reach),
  ].filter(Boolean);
}

export function markShape(mark, colour, width) {
  const outlines = polygons(mark, 11 * width).map((points) => points.join(" "));
  return svg(
    "g",
    { class: "ss-mark" },
    outlines.map((points) => svg("polygon", { points, class: "ss-halo" })),
    outlines.map((points) => svg("polygon", { points, fill: colour })),
  );
}
