// Building elements. Strings always become text nodes, so no label is ever read as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const set = (node, attributes) => fill(node, attributes, []);
export const byId = (id) => document.getElementById(id);
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
export const points = (list) => list.map(([x, y]) => `${x},${y}`).join(" ");
export const shortNumber = (value) => String(Number(value.toPrecision(4)));

export const drawing = (box, label, ...children) =>
  svg("svg", { viewBox: box.join(" "), role: "img", "aria-label": label }, ...children);

// A button that `key` presses too.
export const keyed = (key, attributes, ...children) =>
  html("button", { "aria-keyshortcuts": key, ...attributes }, ...children, " ", html("kbd", {}, key));

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Call move(dx, dy, event) for the arrow keys, with y pointing down.
export function onArrows(node, move) {
  set(node, { tabindex: 0, role: "application" });
  node.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move(...ARROWS[event.key], event);
  });
}

// Mouse, pen and finger alike. start(point) may return the function that follows the drag.
export function onDrag(picture, start) {
  const at = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = point.matrixTransform(picture.getScreenCTM().inverse());
    return [x, y];
  };
  let follow = null;
  picture.classList.add("draggable");
  picture.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button) return;
    picture.setPointerCapture(event.pointerId);
    follow = start(at(event));
  });
  picture.addEventListener("pointermove", (event) => event.isPrimary && follow?.(at(event)));
  picture.addEventListener("lostpointercapture", () => (follow = null));
}

export const stillPlease = matchMedia("(prefers-reduced-motion: reduce)").matches;

// Call draw(0..1) over `seconds`, in a loop with a rest at the end, while `node` is on the page.
export function replay(node, seconds, draw) {
  draw(1);
  if (stillPlease) return;
  const began = performance.now();
  const frame = () => {
    if (!node.isConnected) return;
    draw(Math.min(1, (((performance.now() - began) / 1000) % (seconds + 1.2)) / seconds));
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

// The pose that lies `fraction` of the way through a list of poses.
export function along(path, fraction) {
  const place = fraction * (path.length - 1);
  const [from, to] = [path[Math.floor(place)], path[Math.ceil(place)]];
  return from.map((value, i) => value + (to[i] - value) * (place % 1));
}

// A scale from 0 to 1: a band for a range, a dot for a value, a tick for zero.
export function gauge({ lower, upper, value = null, zero = null, tone = "" }) {
  const percent = (x) => `${3 + 94 * clamp(x, 0, 1)}%`;
  return svg("svg", { class: `gauge ${tone}`, "aria-hidden": "true" },
    svg("line", { class: "track", x1: "3%", x2: "97%", y1: 9, y2: 9 }),
    svg("line", { class: "band", x1: percent(lower), x2: percent(upper), y1: 9, y2: 9 }),
    zero !== null && svg("line", { class: "zero", x1: percent(zero), x2: percent(zero), y1: 0, y2: 18 }),
    value !== null && svg("circle", { cx: percent(value), cy: 9, r: 6 }));
}
