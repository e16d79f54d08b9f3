// Any task: a card with the candidate's label, its picture or path, and where its features lie.

import { call, loadPicture } from "../api.js";
import { drawing, gauge, html, points, shortNumber, svg } from "../dom.js";

export function words({ context }) {
  const prefix = context ? `${context}: ` : "";
  return {
    preference: `${prefix}Which is better?`,
    binary: `${prefix}Is this one good?`,
    correction: `${prefix}Pick one that is better than the robot's choice`,
    demonstration: `${prefix}Pick the best one`,
    how: "Tap a card. Sort, search or turn the page to see others.",
  };
}

// A path on a plane, undistorted, or lines over time, each on its own scale.
function plot({ path, plane }, others) {
  const columns = path[0].map((_, j) => others.flat().map((pose) => pose[j]));
  const [low, high] = [Math.min, Math.max].map((pick) => columns.map((column) => pick(...column)));
  const share = (pose, j) => (high[j] > low[j] ? (pose[j] - low[j]) / (high[j] - low[j]) : 0.5);
  const picture = drawing([-8, -8, 316, 176], "The path", svg("rect", { class: "floor", x: -8, y: -8, width: 316, height: 176 }));
  if (plane) {
    const zoom = 1 / (Math.max((high[0] - low[0]) / 300, (high[1] - low[1]) / 160) || 1);
    const offset = (pose, j) => zoom * (pose[j] - (low[j] + high[j]) / 2);
    const line = path.map((pose) => [150 + offset(pose, 0), 80 - offset(pose, 1)]);
    picture.append(
      svg("polyline", { class: "trail", points: points(line) }),
      svg("circle", { class: "dot", cx: line[0][0], cy: line[0][1], r: 3 }),
      svg("circle", { class: "robot", cx: line.at(-1)[0], cy: line.at(-1)[1], r: 6 }));
    return picture;
  }
  const [steps, lane] = [Math.max(2, ...others.map((each) => each.length)) - 1, 148 / columns.length];
  picture.append(svg("text", { class: "label", x: 0, y: 163, "font-size": 13 }, "over time →"));
  picture.append(...columns.map((_, j) => {
    const line = path.map((pose, t) => [(300 * t) / steps, lane * (j + 0.9 - 0.8 * share(pose, j))]);
    return svg("polyline", { class: `trail line-${j % 2}`, points: points(line) });
  }));
  return picture;
}

export function draw(world, view) {
  const { features, lowest, highest, source } = world;
  const others = (world.options ?? [view]).map(({ path }) => path);
  const sketch = html("span", {}, view.path && !view.picture && plot(view, others));
  if (view.picture) {
    const image = html("img", { alt: view.label || "A picture of this one" });
    loadPicture(image, `picture?query_id=${encodeURIComponent(source)}&row=${view.row}`).then(
      (found) => sketch.append(found ? image : view.path ? plot(view, others) : ""),
      (failure) => sketch.append(html("span", { class: "quiet small" }, `No picture. ${failure.message}`)));
  }
  const rows = view.features.map((value, j) =>
    html("span", { class: "row" },
      html("span", {}, features[j].replaceAll("_", " ")),
      html("span", { class: "verdict" }, shortNumber(value)),
      gauge({ lower: 0, upper: highest[j] > lowest[j] ? (value - lowest[j]) / (highest[j] - lowest[j]) : 0.5 })));
  return html("span", { class: "card" },
    view.label && html("span", { class: "caption" }, view.label), sketch, html("span", { class: "rows" }, rows));
}

export function pick(world, original, choose) {
  const grid = html("div", { class: "gallery" });
  const search = html("input", { type: "search", placeholder: "Search by name", "aria-label": "Search by name", oninput: () => turn(0) });
  const order = html("select", { "aria-label": "Order", onchange: () => turn(0) },
    html("option", { value: "" }, original ? "Similar ones first" : "Likely ones first"),
    world.features.flatMap((name, j) => [
      html("option", { value: `-${j}` }, `Highest ${name} first`),
      html("option", { value: `+${j}` }, `Lowest ${name} first`),
    ]));
  const back = html("button", { "aria-keyshortcuts": "ArrowLeft", onclick: () => turn(page - 1) }, "← Back");
  const more = html("button", { "aria-keyshortcuts": "ArrowRight", onclick: () => turn(page + 1) }, "More →");
  const place = html("span", { class: "quiet" });
  let [page, asked] = [0, 0];

  async function turn(wanted) {
    const mine = ++asked;
    const query = new URLSearchParams({ query_id: world.source, search: search.value, order: order.value, page: wanted });
    const found = await call(`candidates?${query}`).catch((failure) => failure);
    if (mine !== asked) return;
    if (found instanceof Error) return grid.replaceChildren(found.message);
    page = found.page;
    [back.disabled, more.disabled, search.hidden] = [page === 0, page === found.pages - 1, !found.labelled];
    place.textContent = `Page ${page + 1} of ${found.pages}`;
    grid.replaceChildren(...found.views.map((view, i) =>
      html("button", { class: "option", "data-answer": i, "aria-keyshortcuts": i + 1, onclick: () => choose(view.row) },
        draw({ ...world, options: [...found.views, ...world.options] }, view),
        html("span", { class: "choose" }, "This one ", html("kbd", {}, i + 1)))));
    if (!found.views.length) grid.append("Nothing matches.");
  }

  turn(0);
  return html("div", { class: "browser" },
    original && html("div", { class: "original" }, html("h3", {}, "The robot's choice"), draw(world, original)),
    html("div", { class: "tools" }, search, order, back, place, more),
    grid);
}
