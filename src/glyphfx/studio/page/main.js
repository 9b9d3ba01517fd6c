// Starts the parts, and joins each change in the store to what it affects.

import { $ } from "./dom.js";
import { openFile, save } from "./file.js";
import { buildInspector, buildPresets } from "./inspector.js";
import { paintSwatches } from "./layers.js";
import { showReport, startMarkup } from "./markup.js";
import { play, redraw, startPreview } from "./preview.js";
import { startSharing } from "./sharing.js";
import { announce, endGesture, hasChanges, redo, store, subscribe, undo } from "./store.js";

let beingTyped = null; // until its text is committed, a box of the inspector has its own undo
const isCommitted = (box) => $("inspector").contains(box) && box !== beingTyped;

function showState() {
  const { name, exists } = store.file;
  const status = hasChanges() ? "Edited" : exists ? "Saved" : "Not saved yet";
  if ($("status").textContent !== status) $("status").textContent = status;
  $("status").className = status === "Saved" ? "" : "unsaved";
  $("name").textContent = name;
  document.title = `${name} · glyphfx studio`;
  $("undo-button").ariaDisabled = !store.past.length;
  $("redo-button").ariaDisabled = !store.future.length;
}

function onKey(event) {
  const { target } = event;
  const command = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : null;
  const isTyping = target.matches("textarea, input:not([type]), [type=number]");
  if (command === "s") {
    target.blur(); // a box commits what was typed in it when it loses the focus
    ($(target.id) ?? target).focus();
    save();
  } else if ((command === "z" || command === "y") && (!isTyping || isCommitted(target))) {
    (command === "y" || event.shiftKey ? redo : undo)();
  } else if (event.key === " " && target.matches("body, #stage, [type=range]")) {
    play();
  } else return;
  event.preventDefault();
}

await openFile();
startMarkup();
startPreview(showReport);
startSharing();
subscribe((reshaped) => {
  redraw();
  if (reshaped) buildInspector();
  paintSwatches();
  showState();
});
announce(true);
buildPresets();

$("save").onclick = save;
$("undo-button").onclick = undo;
$("redo-button").onclick = redo;
addEventListener("keydown", onKey);
addEventListener("input", (event) => (beingTyped = event.target));
addEventListener("change", () => ((beingTyped = null), endGesture()));
addEventListener("beforeunload", (event) => hasChanges() && event.preventDefault());
