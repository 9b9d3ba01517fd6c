// Keeping in step with the style file: saving to it, and taking in edits made elsewhere.

import { askJson, STOPPED } from "./api.js";
import { $, notice } from "./dom.js";
import * as history from "./store.js";

const { store } = history;
const WATCH_MS = 400;
let conflicts = []; // settings that changed both here and in the file, until the user chooses
let queue = Promise.resolve(); // polls and saves take turns, so a save is never seen as an outside edit

/** Take the file's changes into the look and all its history, so that no undo and save can lose them. */
function receive(file) {
  const theirs = history.difference(store.file.look, file.look);
  const clashes = Object.keys(history.changes()).filter((key) => key in theirs || conflicts.includes(key));
  conflicts = clashes.filter((key) => !history.same(store.look[key], file.look[key]));
  const mine = Object.fromEntries(conflicts.map((key) => [key, store.look[key]]));
  const update = (look) => history.withChanges(look, theirs);
  const lists = ({ fonts, images }) => [fonts, images];
  const reshaped = Object.keys(theirs).length > 0 || !history.same(lists(file), lists(store.file));
  Object.assign(store, { file, past: store.past.map(update), future: store.future.map(update) });
  store.look = history.withChanges(update(store.look), mine);
  notice("file", file.fault && `${file.fault}. Showing the last good version.`);
  showConflicts();
  history.announce(reshaped);
}

function showConflicts() {
  const settle = (takeTheirs) => () => {
    const theirs = Object.fromEntries(conflicts.map((key) => [key, store.file.look[key]]));
    conflicts = [];
    showConflicts();
    history.setLook(history.withChanges(store.look, takeTheirs ? theirs : {}));
    $("save").focus();
  };
  const names = conflicts.join(", ");
  const message = `You changed ${names}, and so did an edit to ${store.file.name} made elsewhere.`;
  const actions = { "Use the file's": settle(true), "Keep mine": settle(false) };
  notice("conflict", conflicts.length ? message : null, actions);
}

async function pollFile() {
  try {
    const { version, revision } = await askJson("watch");
    if (version !== store.file.version || revision !== store.file.revision) receive(await askJson("file"));
    notice("server", null);
  } catch {
    notice("server", STOPPED);
  }
}

async function write() {
  await pollFile();
  if (conflicts.length) return $("notice-conflict").querySelector("button").focus();
  try {
    const sent = store.look;
    const file = await askJson("save", { body: history.pageState() });
    // The file leaves out defaults that the look may spell out. That is no change.
    store.look = history.withChanges(file.look, history.difference(sent, store.look));
    store.file = file;
    notice("save", null);
    history.announce(false);
  } catch (error) {
    notice("save", `Not saved: ${error.message}`, { Dismiss: () => notice("save", null) });
  }
}

export const save = () => (queue = queue.then(write));

export async function openFile() {
  store.file = await askJson("file");
  store.look = store.file.look;
  receive(store.file);
  const watch = () => (queue = queue.then(pollFile)).then(() => setTimeout(watch, WATCH_MS));
  setTimeout(watch, WATCH_MS);
}
