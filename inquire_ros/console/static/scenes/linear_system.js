// The four coordinates as two robots on two floors, each with a goal at the origin.

import { along, clamp, drawing, html, onArrows, onDrag, points, replay, set, svg } from "../dom.js";

const MOVES = 15;
const ROBOTS = [0, 1];

export const words = () => ({
  preference: "Which pair of robots moves better?",
  binary: "Do these two robots move well?",
  correction: "Improve the robots' paths",
  demonstration: "Draw a path for each robot",
  how: "Drag from a robot to draw its whole path, or drag a dot to move one step. Then press Done.",
  keys: "Space picks the next dot, arrows move it, and Tab changes robot.",
});

// One robot's place before each move and after the last, with y pointing down.
function stops({ start, reach }, controls, robot) {
  const list = [[start[2 * robot], -start[2 * robot + 1]]];
  for (const control of controls) {
    const [x, y] = list.at(-1);
    list.push([x + reach * control[2 * robot], y - reach * control[2 * robot + 1]]);
  }
  return list;
}

function floor(robot, half) {
  return drawing([-half, -half, 2 * half, 2 * half], `The path of robot ${robot + 1}`,
    svg("rect", { class: "floor", x: -half, y: -half, width: 2 * half, height: 2 * half }),
    svg("path", { class: "axis", d: `M${-half} 0H${half}M0 ${-half}V${half}` }),
    svg("circle", { class: "goal", r: half / 13 }),
    svg("text", { class: "label", x: -half / 10, y: half / 5, "text-anchor": "end", "font-size": half / 8 }, "goal"),
    svg("text", { class: "label", x: -0.94 * half, y: -0.84 * half, "font-size": half / 8 }, `Robot ${robot + 1}`));
}

const extent = (paths) => Math.max(20, ...paths.flat(2).map((v) => 1.1 * Math.abs(v)));

export function draw(world, view) {
  // Options are drawn to one scale, or they could not be compared.
  const all = (world.options ?? [view]).flatMap(({ trajectory }) => ROBOTS.map((r) => stops(world, trajectory, r)));
  const half = extent(all);
  return html("span", { class: "floors" }, ROBOTS.map((index) => {
    const path = stops(world, view.trajectory, index);
    const robot = svg("circle", { class: "robot", r: half / 17, cx: path[MOVES][0], cy: path[MOVES][1] });
    const picture = floor(index, half);
    picture.append(
      svg("polyline", { class: "trail", points: points(path) }),
      svg("circle", { class: "dot", cx: path[0][0], cy: path[0][1], r: half / 30 }),
      robot);
    if (!view.guess) {
      replay(picture, 3, (fraction) => {
        const [cx, cy] = along(path, fraction);
        set(robot, { cx, cy });
      });
    }
    return picture;
  }));
}

export function edit(world, original, draft, change) {
  const still = Array.from({ length: MOVES }, () => [0, 0, 0, 0]);
  const controls = structuredClone(draft ?? original?.trajectory ?? still);
  const half = extent(ROBOTS.flatMap((r) => [controls, original?.trajectory ?? still].map((c) => stops(world, c, r))));
  return html("div", { class: "floors" }, ROBOTS.map((robot) => {
    const picture = floor(robot, half);
    if (original) {
      picture.append(svg("polyline", { class: "trail was", points: points(stops(world, original.trajectory, robot)) }));
    }
    steer(picture, world, controls, robot, half, change);
    return picture;
  }));
}

function steer(picture, world, controls, robot, half, change) {
  const layer = picture.appendChild(svg("g"));
  const now = () => stops(world, controls, robot);
  const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const snapped = (point) => (gap(point, [0, 0]) < half / 10 ? [0, 0] : point.map((v) => clamp(v, -half, half)));
  let chosen = 1;

  function redraw() {
    const path = now();
    layer.replaceChildren(
      svg("polyline", { class: "trail", points: points(path) }),
      ...path.slice(1).map(([cx, cy]) => svg("circle", { class: "dot", cx, cy, r: half / 32 })),
      svg("circle", { class: "robot", cx: path[0][0], cy: path[0][1], r: half / 15 }),
      svg("circle", { class: "cursor", cx: path[chosen][0], cy: path[chosen][1], r: half / 16 }));
  }

  // Each move goes as far towards its target as the robot can. After the last target it stays there.
  function pursue(targets) {
    let [x, y] = now()[0];
    controls.forEach((control, i) => {
      const target = targets[Math.min(i, targets.length - 1)];
      const [dx, dy] = [target[0] - x, target[1] - y].map((d) => clamp(d / world.reach, -1, 1));
      control.splice(2 * robot, 2, dx, -dy);
      [x, y] = [x + dx * world.reach, y + dy * world.reach];
    });
    redraw();
    change(controls);
  }

  // Dots that rest on the moved one go with it, so that a path can be extended from its end.
  function moveDot(path, point) {
    pursue(path.map((stop, i) => (i >= chosen && gap(stop, path[chosen]) < 1e-6 ? point : stop)).slice(1));
  }

  onDrag(picture, (point) => {
    const path = now();
    const gaps = path.map((stop) => gap(stop, point));
    const nearest = gaps.findIndex((each) => each < Math.min(...gaps) + 1e-6);
    if (nearest > 0 && gaps[nearest] < half / 8 && gaps[0] > half / 15) {
      chosen = nearest;
      return (next) => moveDot(path, snapped(next));
    }
    const stroke = [path[0]];
    const extend = (next) => {
      while (gap(stroke.at(-1), next) > world.reach) {
        stroke.push(along([stroke.at(-1), next], world.reach / gap(stroke.at(-1), next)));
      }
      pursue([...stroke.slice(1), snapped(next)]);
    };
    if (gaps[0] > half / 8) extend(point);
    return extend;
  });
  onArrows(picture, (dx, dy) => {
    const path = now();
    moveDot(path, [Math.round(path[chosen][0] + dx), Math.round(path[chosen][1] + dy)]);
  });
  picture.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    chosen = 1 + ((chosen - 1 + (event.shiftKey ? MOVES - 1 : 1)) % MOVES);
    redraw();
  });
  redraw();
}
