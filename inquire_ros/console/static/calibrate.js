// Setting up the camera: drag the three regions, then tap the gripper and some onions.

import { call, kept, loadPicture } from "./api.js";
import { byId, clamp, drawing, html, onArrows, onDrag, svg } from "./dom.js";

const DRAG = "Drag a box that holds the gripper and its onion there. By keyboard: arrows move the box, and Shift with arrows resizes it.";
const TAP = "Take a new picture if it is not in view. By keyboard: arrows move the cross, and Space marks.";
const STEPS = [
  { region: "conveyor", name: "Conveyor", prompt: "Where are onions picked up and put back?", hint: DRAG },
  { region: "inspection", name: "Inspection", prompt: "Where is an onion held to be looked at?", hint: DRAG },
  { region: "bin", name: "Bin", prompt: "Where are onions let go into the bin?", hint: DRAG },
  { mark: "gripper", name: "Gripper", prompt: "Tap the gripper", hint: TAP },
  { mark: "good", name: "Good onions", prompt: "Tap a few good onions", hint: TAP },
  { mark: "blemished", name: "Blemished onions", prompt: "Tap a few blemished onions", hint: TAP },
];
const WIDTH = 1000;

// Boxes and marks are in fractions of the frame. Each mark names the picture that it was made on.
let work = kept.get("calibration");
let step = 0;
let cross = [0.5, 0.5];
let overlay = null;

export async function openCalibration() {
  try {
    work ??= { regions: (await call("calibration")).regions, marks: [], still: null };
    await (work.still ? showStill().catch(retake) : retake());
  } catch (failure) {
    byId("still").replaceChildren(html("p", { role: "alert" }, failure.message));
  }
  if (work) redraw();
}

async function retake() {
  work.still = (await call("still", {})).still;
  await showStill();
}

async function showStill() {
  const image = html("img", { alt: "A picture from the cell's camera" });
  await loadPicture(image, `still?id=${work.still}`);
  const height = (WIDTH * image.naturalHeight) / image.naturalWidth;
  overlay = drawing([0, 0, WIDTH, height], "Regions and marks");
  const fractions = ([x, y]) => [clamp(x / WIDTH, 0, 1), clamp(y / height, 0, 1)];
  onDrag(overlay, (point) => {
    const [x0, y0] = fractions(point);
    if (STEPS[step].mark) return mark((cross = [x0, y0]));
    return (now) => {
      const [x, y] = fractions(now);
      if (Math.abs(x - x0) < 0.02 || Math.abs(y - y0) < 0.02) return;
      work.regions[STEPS[step].region] = [Math.min(x, x0), Math.min(y, y0), Math.max(x, x0), Math.max(y, y0)];
      edited();
    };
  });
  onArrows(overlay, nudge);
  overlay.addEventListener("keydown", (event) => {
    if (event.key !== " " || !STEPS[step].mark) return;
    event.preventDefault();
    mark(cross);
  });
  byId("still").replaceChildren(html("div", { class: "layers" }, image, overlay));
}

function mark([x, y]) {
  work.marks.push({ what: STEPS[step].mark, still: work.still, x, y });
  edited();
}

function nudge(dx, dy, event) {
  const region = STEPS[step].region;
  if (!region) {
    cross = [clamp(cross[0] + dx / 100, 0, 1), clamp(cross[1] + dy / 100, 0, 1)];
    return redraw();
  }
  const corner = event.shiftKey ? [0, 0] : [dx, dy];
  const box = (work.regions[region] ?? [0.4, 0.4, 0.6, 0.6]).map(
    (edge, i) => clamp(edge + [...corner, dx, dy][i] / 50, 0, 1));
  if (box[2] - box[0] > 0.01 && box[3] - box[1] > 0.01) work.regions[region] = box;
  edited();
}

function edited() {
  byId("saved").textContent = "";
  redraw();
}

function redraw() {
  kept.set("calibration", work);
  byId("step-number").textContent = `Step ${step + 1} of ${STEPS.length}`;
  byId("step-prompt").textContent = STEPS[step].prompt;
  byId("step-hint").textContent = STEPS[step].hint;
  byId("next-step").disabled = step === STEPS.length - 1;
  byId("unmark").disabled = !work.marks.length;
  byId("save").disabled = STEPS.some(({ region }) => region && !work.regions[region]);
  STEPS.forEach((each, i) => {
    const marks = work.marks.filter(({ what }) => what === each.mark).length;
    const boxed = work.regions[each.region] ? "✓ drawn" : "needed";
    const button = byId("steps").children[i];
    button.lastChild.textContent = each.region ? boxed : marks ? `✓ ${marks} marked` : "optional";
    button.setAttribute("aria-current", i === step ? "step" : "false");
  });
  if (overlay) overlay.replaceChildren(...shapes(overlay.viewBox.baseVal.height));
}

function shapes(height) {
  const boxes = STEPS.filter(({ region }) => work.regions[region]).map((each) => {
    const [left, top, right, bottom] = work.regions[each.region].map((v, i) => v * (i % 2 ? height : WIDTH));
    return svg("g", { class: each === STEPS[step] ? "region present" : "region" },
      svg("rect", { x: left, y: top, width: right - left, height: bottom - top }),
      svg("text", { x: left + 10, y: top + 30 }, each.name));
  });
  const at = (x, y) => `translate(${x * WIDTH} ${y * height})`;
  const marks = work.marks.filter(({ still }) => still === work.still).map(({ what, x, y }) =>
    svg("g", { class: "region", transform: at(x, y) }, svg("circle", { r: 9 }), svg("text", { x: 15, y: 8 }, what)));
  const cursor = svg("path", { class: "cross", transform: at(...cross), d: "M-22 0H22M0 -22V22" });
  return [...boxes, ...marks, ...(STEPS[step].mark ? [cursor] : [])];
}

async function save() {
  byId("saved").textContent = "Saving…";
  try {
    const { regions, marks } = work;
    byId("saved").textContent = (await call("calibration", { regions, marks })).message;
  } catch (failure) {
    byId("saved").textContent = `Not saved. ${failure.message}`;
  }
}

function goTo(index) {
  step = index;
  redraw();
  overlay?.focus({ preventScroll: true });
}

byId("steps").append(...STEPS.map(({ name }, i) =>
  html("button", { onclick: () => goTo(i) }, `${i + 1}. ${name}`, html("span", { class: "quiet" }))));
byId("next-step").onclick = () => goTo(step + 1);
byId("unmark").onclick = () => (work.marks.pop(), edited());
byId("retake").onclick = () => ((work.still = null), openCalibration());
byId("save").onclick = save;
