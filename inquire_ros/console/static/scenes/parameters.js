// Eight settings as bars. Only their proportions count.

import { clamp, drawing, onArrows, onDrag, svg } from "../dom.js";

const [STEP, HEIGHT] = [40, 100];

export const words = () => ({
  preference: "Which mix is closer to the one you have in mind?",
  binary: "Is this mix close to the one you have in mind?",
  correction: "Change this mix towards the one you have in mind",
  demonstration: "Set the mix that you have in mind",
  how: "Drag the bars up or down, then press Done.",
  keys: "Or choose with ← → and set with ↑ ↓.",
});

function bars(values, chosen = -1) {
  return values.flatMap((value, i) => [
    svg("rect", { class: i === chosen ? "slot chosen" : "slot", x: i * STEP + 4, y: -HEIGHT, width: STEP - 8, height: 2 * HEIGHT }),
    svg("rect", {
      class: value < 0 ? "bar minus" : "bar", x: i * STEP + 8, width: STEP - 16,
      y: Math.min(0, -value * HEIGHT) - 1, height: Math.abs(value) * HEIGHT + 2,
    }),
    svg("text", { class: "value", x: (i + 0.5) * STEP, y: value < 0 ? -6 : 15 }, value.toFixed(1).replace("-0.0", "0.0")),
    svg("text", { class: "name", x: (i + 0.5) * STEP, y: HEIGHT + 20 }, i + 1),
  ]);
}

const frame = (values, ...children) =>
  drawing([0, -HEIGHT - 4, values.length * STEP, 2 * HEIGHT + 30], values.map((v) => v.toFixed(1)).join(", "), ...children);

export const draw = (world, { trajectory }) => frame(trajectory, bars(trajectory));

export function edit(world, original, draft, change) {
  const values = [...(draft ?? original?.trajectory ?? world.features.map(() => 0))];
  const layer = svg("g", {}, bars(values, 0));
  const before = (original?.trajectory ?? []).map((value, i) =>
    svg("path", { class: "was", d: `M${i * STEP + 4} ${-value * HEIGHT}h${STEP - 8}` }));
  const picture = frame(values, layer, before);
  let chosen = 0;
  function adjust(value) {
    values[chosen] = clamp(value, -1, 1);
    layer.replaceChildren(...bars(values, chosen));
    change(values.some(Boolean) ? values : null);
  }
  onDrag(picture, ([x, y]) => {
    chosen = clamp(Math.floor(x / STEP), 0, values.length - 1);
    adjust(-y / HEIGHT);
    return (point) => adjust(-point[1] / HEIGHT);
  });
  onArrows(picture, (dx, dy) => {
    chosen = clamp(chosen + dx, 0, values.length - 1);
    if (dy) adjust(values[chosen] - dy / 10);
    else layer.replaceChildren(...bars(values, chosen));
  });
  return picture;
}
