// What has been learned: how sure the robot is, what it would do, and what it thinks you like.

import { byId, gauge, html } from "./dom.js";
import { SCENES } from "./scenes/index.js";

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
let drawn = "";

export function showFindings({ findings, features, answers, passes }) {
  const key = JSON.stringify([findings, answers, passes]);
  if (key === drawn) return;
  drawn = key;
  const tally = count(answers, "answer") + (passes ? `, ${passes} passed` : "");
  const parts = !findings || findings.blank
    ? [html("p", {}, "Nothing yet. It learns a little from every answer that you give.")]
    : [sureness(findings), ...guesses(findings, features), ...likes(findings.likes)];
  byId("findings").replaceChildren(...parts, html("p", { id: "tally", class: "quiet" }, tally));
}

function sureness({ progress, enough }) {
  const level = enough ? "Sure." : ["Very unsure.", "Still unsure.", "Fairly sure."][Math.floor(3 * progress)];
  return html("div", { class: enough ? "sureness enough" : "sureness" },
    html("p", { id: "sureness" }, html("strong", {}, level), enough ? " You can stop." : " More answers will help."),
    html("progress", { value: progress, "aria-labelledby": "sureness" }));
}

function guesses(findings, features) {
  const scene = SCENES[findings.scene];
  return findings.guesses.map(({ backdrop, view, sure }) => {
    const world = { ...backdrop, features, source: "guess" };
    const caption = scene.rule?.(world, view, sure) ?? "What it would do now";
    return html("figure", { class: scene.rule && !sure ? "guess unsure" : "guess" },
      html("figcaption", {}, caption), scene.draw(world, { ...view, guess: true }));
  });
}

function likes(list) {
  if (!list.length) return [];
  const scaled = (value) => (value + 1) / 2;
  const rows = list.map((like) =>
    html("li", {},
      html("span", {}, like.text),
      html("span", { class: like.sure ? "verdict" : "verdict quiet" }, like.verdict),
      gauge({
        value: scaled(like.value), lower: scaled(like.lower), upper: scaled(like.upper),
        zero: 0.5, tone: like.sure ? "" : "faint",
      })));
  return [
    html("h3", {}, "What it thinks you like"),
    html("ul", { id: "likes", class: "rows" }, rows),
    html("p", { class: "quiet small" }, "A dot far from the upright line matters more. A wider band means more doubt."),
  ];
}
