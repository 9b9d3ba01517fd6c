// Keeping in step with the file: saving to it, and taking in edits made elsewhere.

import { askJson, catalog, STOPPED } from "./api.js";
import { showConflicts, withOutsideEdit } from "./conflicts.js";
import { $, clearPassing, notice, offerFile } from "./dom.js";
import * as history from "./store.js";
import { toToml } from "./toml.js";

const { store } = history;
const WATCH_MS = 400;
let queue = Promise.resolve(); // polls and saves take turns, so a save is never seen as an outside edit

export const fileStem = () => store.file.name.replace(/^.*[\\/]|\.toml$/gi, "");

/** Take in the file's changes, as one step that Undo takes back. */
async function receive(file) {
  const merged = await withOutsideEdit(store.file.settings, file.settings);
  const taken = Object.keys(history.difference(store.settings, merged));
  const offered = (each) => history.pick(each, ["fonts", "images", "subtitles", "tomls", "scripts"]);
  const reshaped = !history.same(offered(file), offered(store.file));
  store.file = file;
  showFaults();
  if (!taken.length) return history.announce(reshaped);
  const before = history.pick(store.settings, taken);
  history.setSettings(merged);
  const Undo = () => history.setSettings(history.withChanges(store.settings, before));
  const message = `An edit to ${file.name} made elsewhere changed ${taken.join(", ")}.`;
  notice("outside", message, { Undo, Dismiss: () => {} }, { passing: true });
}

function showFaults() {
  const { fault, scripts } = store.file;
  notice("file", fault && `${fault}. Showing the last good version.`);
  notice("scripts", scripts.fault && `${scripts.fault}. Your effects stay as they last worked.`);
}

function showStopped() {
  // A style's settings are the whole of it, and its base would bring back what was removed.
  const whole = () => history.withValue(store.settings, ["base"], null);
  const download = () => offerFile(new Blob([toToml(whole())]), `${fileStem()}.toml`);
  const advice = "If you start it again, open the new address that it prints: your draft is there.";
  notice("server", `${STOPPED} ${advice} Edits made since it stopped are only in this tab.`, {
    "Download the settings": download,
  });
}

async function pollFile() {
  try {
    const { version, revision } = await askJson("watch");
    if (version !== store.file.version || revision !== store.file.revision) {
      const file = await askJson("file");
      if (!history.same(file.scripts, store.file.scripts)) Object.assign(catalog, await askJson("catalog"));
      await receive(file);
    }
    notice("server", null);
  } catch {
    showStopped();
  }
}

async function write() {
  await pollFile();
  if (await showConflicts()) return $("notice-conflict").querySelector("button").focus();
  try {
    const sent = store.settings;
    const file = await askJson("save", { body: history.pageState() });
    // The file leaves out defaults that the page may spell out. That is no change.
    store.settings = history.withChanges(file.settings, history.difference(sent, store.settings));
    store.file = file;
    clearPassing();
    history.announce(false);
  } catch (error) {
    notice("save", `Not saved: ${error.message}`, { Dismiss: () => {} }, { passing: true });
  }
}

export const save = () => (queue = queue.then(write));

export async function openFile() {
  store.file = await askJson("file");
  store.settings = store.file.settings;
  showFaults();
}

export function watchFile() {
  setTimeout(() => (queue = queue.then(pollFile)).then(watchFile), WATCH_MS);
}
