// The lunar lander, on a screen of 600 by 400. A flight is ten burns and then a free fall.

import { along, clamp, drawing, html, onArrows, points, replay, set, svg } from "../dom.js";

const BURNS = 10;
const STEPS_A_SECOND = 50;
// Each is (main, side) throttle. The side engines act beyond 0.5, and the main engine above 0.
const PAD = [
  { sign: "↖", name: "Thrust, lean left", control: [0.5, -0.6] },
  { sign: "↑", name: "Thrust", control: [0.5, 0] },
  { sign: "↗", name: "Thrust, lean right", control: [0.5, 0.6] },
  { sign: "←", name: "Lean left", control: [-1, -0.6] },
  { sign: "↓", name: "Fall", control: [-1, 0] },
  { sign: "→", name: "Lean right", control: [-1, 0.6] },
];
const [LEFT, THRUST, RIGHT, FALL] = [3, 1, 5, 4].map((i) => PAD[i].control);

export const words = () => ({
  preference: "Which is the better flight?",
  binary: "Is this a good flight?",
  correction: "Improve this flight",
  demonstration: "Fly the lander",
  how: "Each button flies one of the ten moves, and the dashed line shows what follows. " +
    "Tap a numbered move to change it. Then press Done.",
  keys: "Arrow keys fly, and Backspace goes back.",
});

// A lander that climbs out of sight is held at the top edge.
const onScreen = ([x, y]) => [300 + 300 * x, Math.max(-80, 320 - 200 * y)];

function sky({ terrain }) {
  const ground = terrain.map(onScreen);
  const [left, right] = [ground[4], ground[6]];
  return drawing([-30, -100, 660, 520], "The lander's flight",
    svg("rect", { class: "space", x: -30, y: -100, width: 660, height: 520 }),
    svg("polygon", { class: "ground", points: points([[-30, ground[0][1]], ...ground, [630, ground[10][1]], [630, 420], [-30, 420]]) }),
    [left, right].map(([x, y]) => svg("path", { class: "flag", d: `M${x} ${y}v-40l18 7l-18 7` })),
    svg("text", { class: "name pad", x: 300, y: left[1] + 30 }, "landing pad"));
}

function craft() {
  const flame = svg("path", { class: "flame", d: "M-8 10L0 40L8 10Z" });
  const body = svg("g", {}, flame,
    svg("path", { class: "craft", d: "M-14-17H14L17 0V10H-17V0ZM-15 10L-22 19M15 10L22 19" }));
  const place = ({ path, trajectory }, hold, step) => {
    const pose = along(path, Math.min(1, step / (path.length - 1)));
    set(body, { transform: `translate(${onScreen(pose)}) rotate(${(-pose[2] * 180) / Math.PI})` });
    set(flame, { opacity: trajectory[Math.ceil(step / hold) - 1]?.[0] > 0 ? 1 : 0 });
  };
  return [body, place];
}

export function draw(world, view) {
  const picture = sky(world);
  const [body, place] = craft();
  picture.append(svg("polyline", { class: "flight", points: points(view.path.map(onScreen)) }), body);
  // Options share one clock, so that the faster flight is seen to be faster.
  const steps = Math.max(...(world.options ?? [view]).map(({ path }) => path.length));
  if (view.guess) place(view, world.hold, steps);
  else replay(picture, steps / STEPS_A_SECOND, (fraction) => place(view, world.hold, fraction * steps));
  return picture;
}

const signOf = ([main, side]) => PAD[(main > 0 ? 0 : 3) + (Math.abs(side) > 0.5 ? 1 + Math.sign(side) : 1)].sign;

export function edit(world, original, draft, change, preview) {
  const controls = structuredClone(draft ?? original?.trajectory ?? Array(BURNS).fill(FALL));
  const picture = sky(world);
  const [body, place] = craft();
  const [flown, ahead] = ["flight", "flight ahead"].map((kind) => svg("polyline", { class: kind }));
  if (original) picture.append(svg("polyline", { class: "flight was", points: points(original.path.map(onScreen)) }));
  picture.append(ahead, flown, body);
  let [view, next, step, asked] = [null, 0, 0, 0];

  const moves = controls.map((_, i) => html("button", { "aria-label": `Move ${i + 1}`, onclick: () => goTo(i) }));
  const pad = PAD.map(({ sign, name, control }) =>
    html("button", { onclick: () => burn(control) }, html("b", {}, sign), name));

  function goTo(index) {
    next = clamp(index, 0, BURNS);
    moves.forEach((button, i) => {
      button.replaceChildren(html("small", {}, i + 1), signOf(controls[i]));
      button.setAttribute("aria-current", i === next ? "step" : "false");
    });
    for (const button of pad) button.disabled = next === BURNS;
    picture.focus({ preventScroll: true });
  }

  function burn(control) {
    if (next === BURNS) return;
    controls[next] = control;
    change(controls);
    goTo(next + 1);
    refresh();
  }

  // Only the simulator knows the flight. A reply that a newer request has overtaken is dropped.
  async function refresh() {
    const mine = ++asked;
    const reply = await preview(controls).catch(() => null);
    if (reply && mine === asked) view = reply;
  }

  // The lander flies on to the chosen move, and to the end once all ten are flown.
  let before = performance.now();
  function frame(time) {
    if (!picture.isConnected) return;
    if (view) {
      const wanted = next === BURNS ? view.path.length : next * world.hold;
      step = Math.min(wanted, step + (Math.max(0, time - before) / 1000) * STEPS_A_SECOND);
      place(view, world.hold, step);
      set(flown, { points: points(view.path.slice(0, Math.floor(step) + 1).map(onScreen)) });
      set(ahead, { points: points(view.path.slice(Math.floor(step)).map(onScreen)) });
    }
    before = time;
    requestAnimationFrame(frame);
  }

  onArrows(picture, (dx, dy) => burn(dx ? (dx < 0 ? LEFT : RIGHT) : dy < 0 ? THRUST : FALL));
  picture.addEventListener("keydown", (event) => event.key === "Backspace" && goTo(next - 1));
  goTo(0);
  refresh();
  requestAnimationFrame(frame);
  return html("div", { class: "cockpit" }, picture, html("div", { class: "pad" }, pad), html("div", { class: "moves" }, moves));
}
