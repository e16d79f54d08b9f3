// The gripper holds an onion between the conveyor and the bin.

import { along, drawing, html, replay, set, svg } from "../dom.js";

const HELD = [200, 62];
const PLACES = {
  conveyor: { at: [85, 157], to: "on the conveyor" },
  bin: { at: [318, 168], to: "in the bin" },
};

export const words = ({ context }) => ({
  preference: `This onion is ${context}. Which is the right thing to do?`,
  binary: `This onion is ${context}. Is this the right thing to do?`,
  correction: `This onion is ${context}. Is the robot's plan right?`,
  demonstration: `This onion is ${context}. Where should it go?`,
  how: "Tap the right place.",
  verdicts: ["Wrong", "Right"],
  preferenceHint: "Tap the right one.",
  binaryHint: "",
});

export function rule({ context }, { place }, sure) {
  if (!sure) return `It does not know yet where ${context} onions go.`;
  return `${context[0].toUpperCase()}${context.slice(1)} onions go ${PLACES[place].to}.`;
}

function onion(quality) {
  return svg("g", {},
    svg("path", { class: "onion", d: "M0-30C4-20 25-18 25 2C25 17 13 24 0 24C-13 24-25 17-25 2C-25-18-4-20 0-30Z" }),
    svg("path", { class: "skin", d: "M0-26C-16-6-14 12-5 23M0-26C16-6 14 12 5 23" }),
    quality === "blemished" && [
      svg("ellipse", { class: "blemish", cx: -7, cy: 3, rx: 10, ry: 8 }),
      svg("ellipse", { class: "blemish", cx: 12, cy: 9, rx: 5, ry: 6 }),
    ]);
}

export function draw({ context }, { place, guess }) {
  const [x, y] = PLACES[place].at;
  const carried = onion(context);
  const picture = drawing([0, 0, 400, 240], `The ${context} onion goes ${PLACES[place].to}`,
    svg("path", { class: "gripper", d: "M200 0V20M168 62V20H232V62" }),
    svg("rect", { class: "belt", x: 12, y: 182, width: 146, height: 24, rx: 12 }),
    [24, 54, 85, 116, 146].map((cx) => svg("circle", { class: "roller", cx, cy: 194, r: 6 })),
    svg("path", { class: "route", d: `M200 62H${x}V112m-9-11l9 11l9-11` }),
    carried,
    svg("path", { class: "bin", d: "M272 138l10 68h72l10-68" }),
    svg("text", { class: "name", x: 85, y: 230 }, "Conveyor"),
    svg("text", { class: "name", x: 318, y: 230 }, "Bin"));
  const move = (fraction) =>
    set(carried, { transform: `translate(${along([HELD, [x, HELD[1]], [x, y]], fraction)})` });
  if (guess) move(1);
  else replay(picture, 1.1, move);
  const caption = !guess && html("span", { class: "caption" }, `Put it ${PLACES[place].to}`);
  return html("span", { class: "captioned" }, picture, caption);
}

export function pick(world, original, choose) {
  return html("div", { class: "pair" }, world.places.map((view, i) => {
    const plan = view.row === original?.row;
    const attributes = { class: "option", "data-answer": i, "aria-keyshortcuts": i + 1 };
    return html("button", { ...attributes, onclick: () => choose(plan ? null : view.row) },
      draw(world, view),
      html("span", { class: "choose" }, plan ? "Keep the robot's plan " : original ? "No, send it here " : "Send it here ",
        html("kbd", {}, i + 1)));
  }));
}
