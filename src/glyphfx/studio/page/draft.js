// What is on the page but not in the file. It comes back after a reload, a closed tab or a restart.
// The server keeps it. The browser holds what the server has not yet got.

import { ask, askJson } from "./api.js";
import { openChoice, reopenChoice, withOutsideEdit } from "./conflicts.js";
import { notice } from "./dom.js";
import { changes, hasChanges, pick, same, setSettings, store, toJson, withChanges } from "./store.js";

const DELAY_MS = 250;
let name; // in the browser's storage
let kept; // a tab that is left alone must not write over another's draft
let timer;

function current() {
  const mine = changes();
  const before = pick(store.file.settings, Object.keys(mine));
  const { sample, backdrop, picked } = store;
  return { kind: store.file.kind, sample, backdrop, picked, changes: mine, before, choice: openChoice() };
}

const stamped = () => toJson({ ...current(), time: Date.now() });
const isKept = () => toJson(current()) === kept;

/** Whether to close the tab now would lose edits. */
export const isAtRisk = () => hasChanges() && !isKept() && !timer;

async function send() {
  timer = null;
  if (isKept()) return;
  const [state, body] = [toJson(current()), stamped()];
  try {
    await ask("keep", { body });
    kept = state;
    localStorage.removeItem(name);
  } catch {
    localStorage.setItem(name, body);
  }
}

export const keepDraft = () => (timer ??= setTimeout(send, DELAY_MS));

function keepOnLeaving() {
  if (isKept()) return;
  navigator.sendBeacon("api/keep", stamped());
  localStorage.setItem(name, stamped());
}

async function restore(draft) {
  const { sample, backdrop = null, picked = null, changes: mine = {}, before = {}, choice = null } = draft;
  Object.assign(store.sample, sample);
  Object.assign(store, { backdrop, picked });
  const [now, then] = [store.file.settings, withChanges(store.file.settings, before)];
  store.settings = withChanges(then, mine);
  reopenChoice(choice);
  const merged = await withOutsideEdit(then, now);
  store.settings = now; // what Undo goes back to
  setSettings(merged);
  if (!hasChanges()) return;
  const message = `Your unsaved changes to ${Object.keys(changes()).join(", ")} are back.`;
  const Discard = () => setSettings(store.file.settings);
  notice("draft", message, { Discard, Dismiss: () => {} }, { passing: true });
}

export async function openDraft() {
  const { id, draft } = await askJson("draft");
  const local = JSON.parse(localStorage.getItem((name = `draft-${id}`)));
  const newest = local?.time > (draft?.time ?? 0) ? local : draft;
  if (newest?.kind === store.file.kind) await restore(newest); // a name that is not yet saved may be either
  if (newest === draft) kept = toJson(current());
  addEventListener("pagehide", keepOnLeaving);
}
