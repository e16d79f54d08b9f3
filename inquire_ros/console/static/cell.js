// The live camera, the sorter's status, and the buttons that start and stop things in the cell.

import { call, loadPicture, pause } from "./api.js";
import { byId } from "./dom.js";

const FRAME_MS = 120;
let filming = false;

export function showCell({ cell, learn, watching }, report) {
  byId("cell").hidden = byId("tabs").hidden = !cell;
  byId("stop").hidden = !cell;
  if (!cell) return;
  const act = (path, body, failed) => () =>
    call(path, body).then(() => report(""), (failure) => report(`${failed} ${failure.message}`));
  byId("stop").onclick = act("stop", {}, "The arm has NOT confirmed the stop: use its emergency stop.");
  byId("watch").onclick = act("watching", { active: !watching }, "Nothing changed.");
  byId("watch").textContent = watching ? "Stop watching" : "Start watching me work";
  byId("watch").className = watching ? "primary" : "";
  byId("watch").hidden = cell.scripted || !learn;
  byId("watch").disabled = Boolean(cell.sorter?.enabled) && !watching;
  byId("teach").classList.toggle("watching", watching);
  byId("sorter").textContent = sorterWords(cell.sorter);
  if (!filming) film();
}

function sorterWords(sorter) {
  if (!sorter) return "No news from the arm.";
  const doing = sorter.enabled ? `The arm is on: ${sorter.step.replaceAll("_", " ")}.` : "The arm is stopped.";
  const reason = sorter.reason.replace(/^(.)(.*?)\.?$/s, (_, first, rest) => `${first.toUpperCase()}${rest}.`);
  return `${doing} ${reason} Onions handled: ${sorter.onions}.`;
}

// Frames are asked for only while someone can see them, so a hidden tab costs the cell nothing.
async function film() {
  filming = true;
  for (;;) {
    let seen = true;
    if (!document.hidden && byId("cell").offsetParent) {
      seen = await loadPicture(byId("camera"), "camera").catch(() => false);
      byId("camera").hidden = !seen;
      byId("no-camera").hidden = seen;
    }
    await pause(seen ? FRAME_MS : 1000);
  }
}
