// Five by five squares. The robot walks from the middle to one of the corners.

import { along, drawing, html, keyed, onDrag, points, replay, set, svg } from "../dom.js";

const name = (place) => place.replace("_", " ");
const corner = (place) => [place.endsWith("left") ? 0.5 : 4.5, place.startsWith("top") ? 0.5 : 4.5];
const MIDDLE = [2.5, 2.5];

export const words = () => ({
  preference: "Which is the better corner to go to?",
  binary: "Is this a good corner to go to?",
  correction: "Send the robot to a better corner",
  demonstration: "Send the robot to the best corner",
  how: "Tap a corner, or drag the robot there.",
});

export const rule = (world, { place }, sure) =>
  sure ? `Go to the ${name(place)} corner.` : "It does not know yet which corner is best.";

function board(label) {
  const squares = Array.from({ length: 25 }, (_, i) => {
    const kind = [0, 4, 20, 24].includes(i) ? "square corner" : "square";
    return svg("rect", { class: kind, x: i % 5, y: Math.floor(i / 5), width: 1, height: 1 });
  });
  return drawing([-0.05, -0.05, 5.1, 5.1], label, squares);
}

function walk(place) {
  const [x, y] = corner(place);
  const [halfX, halfY] = [(x + 2.5) / 2, (y + 2.5) / 2];
  return [MIDDLE, [halfX, 2.5], [halfX, halfY], [x, halfY], [x, y]];
}

const robotAt = ([cx, cy]) => svg("circle", { class: "robot", cx, cy, r: 0.3 });

export function draw(world, { place, guess }) {
  const picture = board(`The robot goes to the ${name(place)} corner`);
  const robot = robotAt(corner(place));
  picture.append(svg("polyline", { class: "trail", points: points(walk(place)) }), robot);
  if (guess) return picture;
  replay(picture, 1.4, (fraction) => {
    const [cx, cy] = along(walk(place), fraction);
    set(robot, { cx, cy });
  });
  return html("span", { class: "captioned" }, picture, html("span", { class: "caption" }, `To the ${name(place)}`));
}

export function pick(world, original, choose) {
  const picture = board("The grid");
  const home = original ? corner(original.place) : MIDDLE;
  const robot = robotAt(home);
  if (original) picture.append(svg("polyline", { class: "trail was", points: points(walk(original.place)) }));
  picture.append(robot);
  const others = world.places.filter(({ row }) => row !== original?.row);
  let under = null;
  const follow = ([cx, cy]) => {
    set(robot, { cx, cy });
    under = others.find(({ place }) => corner(place).every((v, i) => Math.abs(v - [cx, cy][i]) < 0.6));
  };
  onDrag(picture, (point) => (follow(point), follow));
  picture.addEventListener("pointerup", () => (under ? choose(under.row) : follow(home)));
  const buttons = world.places.map((view, i) =>
    keyed(i + 1, { "data-answer": i, disabled: !others.includes(view) && "", onclick: () => choose(view.row) },
      name(view.place)));
  return html("div", { class: "beside" }, picture, html("div", { class: "corners" }, buttons));
}
