// Follows the console's state, sends answers, and keeps trying when a node is down.

import { call, follow, kept, pause } from "./api.js";
import { openCalibration } from "./calibrate.js";
import { showCell } from "./cell.js";
import { byId } from "./dom.js";
import { showFindings } from "./findings.js";
import { showQuestion, showWaiting } from "./question.js";

let state = null;
let shown = null;
let busy = false;
const problems = { connection: "", action: "" };

function showProblem() {
  const text = problems.connection || problems.action || state?.problem || "";
  if (byId("problem").textContent !== text) byId("problem").textContent = text;
  byId("problem").hidden = !text;
}

function report(text) {
  problems.action = text;
  showProblem();
}

function setBusy(value, receipt) {
  busy = value;
  byId("question").setAttribute("aria-busy", value);
  byId("receipt").textContent = receipt;
}

// The answer stays in this tab, through a reload too, until the console says that it is on disk.
async function deliver(answer) {
  kept.set("unsent", answer);
  setBusy(true, "Saving your answer…");
  let receipt = "pass" in answer.reply ? "Skipped." : "Answer saved.";
  for (;;) {
    try {
      await call("answer", answer);
      report("");
      break;
    } catch (failure) {
      if (failure.status >= 400 && failure.status < 500) {
        report(`Your answer was not used. ${failure.message}`);
        receipt = "";
        break;
      }
      report(`${failure.message} Your answer is kept, and will be sent again by itself.`);
      await pause(1000);
    }
  }
  kept.set("unsent", null);
  setBusy(false, receipt);
}

async function undo() {
  if (busy || !state.undo) return;
  setBusy(true, "Undoing…");
  try {
    await call("undo", state.undo);
    report("");
    setBusy(false, "Your last answer was taken back.");
  } catch (failure) {
    report(`Undo did not finish. ${failure.message}`);
    setBusy(false, "");
  }
}

function render(next) {
  if (!state) byId("teach").hidden = false;
  state = next;
  problems.connection = "";
  showProblem();
  byId("task").textContent = state.task.replaceAll("_", " ");
  byId("undo").disabled = !state.undo;
  byId("enough").hidden = !state.findings?.enough;
  const question = state.question;
  byId("number").textContent = question ? `Question ${state.told + 1}` : "";
  if (!question) showWaiting(state);
  else if (question.id !== shown) {
    showQuestion(question, state.features, (reply) => busy || deliver({ query_id: question.id, reply }));
  }
  shown = question?.id;
  showFindings(state);
  showCell(state, report);
}

function lost(failure) {
  problems.connection = failure.status === 401
    ? "This page needs its key. Open the full address that the console printed when it started."
    : "The console has ended or cannot be reached. Your answers so far are saved. Trying again…";
  showProblem();
}

function turnTo(page) {
  for (const tab of byId("tabs").children) {
    tab.setAttribute("aria-current", tab.dataset.page === page ? "page" : "false");
    byId(tab.dataset.page).hidden = tab.dataset.page !== page;
  }
  if (page === "calibrate") openCalibration();
}

for (const tab of byId("tabs").children) tab.onclick = () => turnTo(tab.dataset.page);
byId("undo").onclick = undo;

// The second half of a double click would land on the next question, which no one has read yet.
byId("question").addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-answer], footer button")) event.stopPropagation();
}, true);

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (event.target.matches("input[type=search], select")) return;
  if (event.key === "Enter" && event.target.closest("button")) return;
  const button = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.getAttribute("aria-keyshortcuts").toLowerCase() === event.key.toLowerCase(),
  );
  if (!button?.offsetParent) return;
  event.preventDefault();
  button.click();
});

follow(render, lost);
if (kept.get("unsent")) deliver(kept.get("unsent"));
