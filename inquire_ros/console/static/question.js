// Lays out the four kinds of question. What is drawn in them comes from the task's scene.

import { call, kept } from "./api.js";
import { byId, html, keyed } from "./dom.js";
import { SCENES } from "./scenes/index.js";

const HINTS = {
  preference: "Tap the better one, even if neither is perfect.",
  binary: "Good means better than most other ways of doing it.",
};
let clearing = null;
let waiting = null;

export function showQuestion(question, features, send) {
  clearTimeout(clearing);
  clearing = null;
  const scene = SCENES[question.scene];
  const world = { ...question.backdrop, features, source: question.id, options: question.options };
  const [stage, actions] = LAYOUTS[question.kind](question, scene, world, send);
  const words = scene.words(world);
  const hadFocus = byId("stage").contains(document.activeElement) || byId("actions").contains(document.activeElement);
  byId("prompt").textContent = words[question.kind];
  byId("hint").replaceChildren(
    words[`${question.kind}Hint`] ?? HINTS[question.kind] ?? words.how,
    html("span", { class: "keys" }, " ", !(question.kind in HINTS) && words.keys));
  byId("stage").replaceChildren(stage);
  byId("actions").replaceChildren(...actions);
  byId("pass").firstChild.textContent =
    question.kind === "correction" ? "Pass: nothing is better" : "Pass: I can't say";
  byId("pass").disabled = false;
  byId("pass").onclick = () => send({ pass: true });
  Object.assign(byId("question").dataset, { id: question.id, kind: question.kind });
  // The arrow keys work at once, and Enter never presses a button left over from the last question.
  const first = byId("stage").querySelector("[role=application]");
  if (first || hadFocus || document.activeElement === byId("pass")) {
    (first ?? byId("prompt")).focus({ preventScroll: true });
  }
  if (byId("prompt").getBoundingClientRect().top < 0) scrollTo(0, 0);
}

export function showWaiting(state) {
  waiting = state;
  const between = byId("question").dataset.id && !state.watching;
  Object.assign(byId("question").dataset, { id: "", kind: "" });
  byId("pass").disabled = true;
  const clear = () => {
    clearing = null;
    const [prompt, hint] = waitingWords(waiting);
    byId("prompt").textContent = prompt;
    byId("hint").textContent = hint;
    byId("pass").firstChild.textContent = "Pass";
    byId("stage").replaceChildren();
    byId("actions").replaceChildren();
  };
  // The next question is usually a moment away, and emptying the page meanwhile would flicker.
  if (between) clearing = setTimeout(clear, 600);
  else if (!clearing) clear();
}

function waitingWords(state) {
  if (!state.ready) return ["Waiting for the learner to start…", "This page will carry on by itself."];
  if (!state.learn) return ["Learning is off", "The robot keeps to its stored rule, and asks nothing."];
  if (state.watching) {
    return ["The robot is watching", "It learns from the work that it sees. Questions begin when watching stops."];
  }
  if (state.problem) return ["No question just now", ""];
  if (!state.task) return ["Waiting for a question…", "It will appear here as soon as the robot has one."];
  return ["Getting the next question ready…", ""];
}

function preference(question, scene, world, send) {
  const cards = question.options.map((view, choice) =>
    html("button",
      { class: "option", "data-answer": choice, "aria-keyshortcuts": choice + 1, onclick: () => send({ choice }) },
      scene.draw(world, view),
      html("span", { class: "choose" }, "This one ", html("kbd", {}, choice + 1))));
  return [html("div", { class: "pair" }, cards), []];
}

function binary(question, scene, world, send) {
  const [bad, good] = scene.words(world).verdicts ?? ["Bad", "Good"];
  return [
    html("div", { class: "single" }, scene.draw(world, question.options[0])),
    [
      keyed("B", { class: "bad", onclick: () => send({ good: false }) }, `✗ ${bad}`),
      keyed("G", { class: "good", onclick: () => send({ good: true }) }, `✓ ${good}`),
    ],
  ];
}

// A correction starts from the robot's attempt, and a demonstration from nothing.
function made(question, scene, world, send) {
  const holder = html("div", { class: "single" });
  const original = question.options[0] ?? null;
  if (scene.pick) {
    holder.append(scene.pick(world, original, (row) => send(row === null ? { pass: true } : { row })));
    return [holder, []];
  }
  let trajectory = kept.get("draft")?.id === question.id ? kept.get("draft").trajectory : null;
  const done = keyed("Enter", { id: "send", class: "primary", onclick: () => send({ trajectory }) }, "Done");
  const again = html("button", { id: "again", onclick: () => (change(null), open()) }, "Start again");
  function change(next) {
    trajectory = next;
    done.disabled = again.disabled = !next;
    kept.set("draft", { id: question.id, trajectory });
  }
  function open() {
    const preview = (draft) => call("preview", { query_id: question.id, trajectory: draft });
    holder.replaceChildren(scene.edit(world, original, trajectory, change, preview));
    holder.querySelector("[role=application]")?.focus({ preventScroll: true });
  }
  change(trajectory);
  open();
  return [holder, [again, done]];
}

const LAYOUTS = { preference, binary, correction: made, demonstration: made };
