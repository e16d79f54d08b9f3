// A pizza from above, in cm. The task's y points up and the drawing's down.

import { drawing, onArrows, onDrag, set, svg } from "../dom.js";

export const words = () => ({
  preference: "Which is the better place for the blue topping?",
  binary: "Is this a good place for the blue topping?",
  correction: "Move the blue topping to a better place",
  demonstration: "Put the next topping where you want it",
  how: "Tap the pizza or drag the topping, then press Done.",
  keys: "The arrow keys move it too.",
});

function base({ radius, toppings }) {
  const edge = radius + 3.2;
  return drawing([-edge, -edge, 2 * edge, 2 * edge], "A pizza",
    svg("circle", { r: radius + 2.8, class: "crust" }),
    svg("circle", { r: radius + 1.5, class: "cheese" }),
    toppings.map(([x, y]) => svg("circle", { cx: x, cy: -y, r: 1.25, class: "topping" })));
}

// The new topping, with a ruler to its nearest neighbour.
function placed({ toppings, radius }, [x, y]) {
  const gaps = toppings.map(([a, b]) => Math.hypot(a - x, b - y));
  const gap = Math.min(...gaps);
  const [nearX, nearY] = toppings[gaps.indexOf(gap)];
  const above = y > radius - 2 ? false : y < 2 - radius || y >= nearY;
  return svg("g", {},
    svg("line", { x1: x, y1: -y, x2: nearX, y2: -nearY, class: "ruler" }),
    svg("circle", { cx: x, cy: -y, r: 0.95, class: "topping new" }),
    svg("text", { x: x * 0.96, y: -y + (above ? -2.1 : 3.1), class: "measure" }, `${gap.toFixed(1)} cm`));
}

export function draw(world, { trajectory }) {
  const picture = base(world);
  picture.append(placed(world, trajectory));
  const [x, y] = trajectory.map((cm) => Math.abs(cm).toFixed(0));
  const where = `${x} cm ${trajectory[0] < 0 ? "left" : "right"} and ${y} cm ${trajectory[1] < 0 ? "down" : "up"}`;
  return set(picture, { "aria-label": `The new topping is ${where}, ${picture.textContent} from the nearest` });
}

export function edit(world, original, draft, change) {
  const picture = base(world);
  const layer = svg("g");
  let spot = draft ?? original?.trajectory;
  if (original) {
    const [x, y] = original.trajectory;
    picture.append(svg("circle", { cx: x, cy: -y, r: 0.95, class: "was" }));
  }
  picture.append(layer);
  if (spot) layer.append(placed(world, spot));
  function move([x, y]) {
    const shrink = Math.min(1, world.radius / Math.hypot(x, y));
    spot = [x * shrink, y * shrink];
    layer.replaceChildren(placed(world, spot));
    change(spot);
  }
  const follow = ([x, y]) => move([x, -y]);
  onDrag(picture, (point) => (follow(point), follow));
  onArrows(picture, (dx, dy) => move([(spot?.[0] ?? 0) + dx / 2, (spot?.[1] ?? 0) - dy / 2]));
  return picture;
}
