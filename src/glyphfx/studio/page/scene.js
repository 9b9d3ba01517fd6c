// A scene's cues: what each shows and when, the one that is picked, and changes to their list.

import { catalog } from "./api.js";
import { words } from "./dom.js";
import { exportLength } from "./preview.js";
import { reorderStash } from "./stash.js";
import { announce, filled, get, set, store } from "./store.js";

export const KINDS = catalog.schema.kinds;
const TITLES = { rect: "Box", emitter: "Particles" };

export const cues = () => get(["cues"]) ?? [];
export const frameSize = () => get(["size"]).map((side) => Number(filled(side)) || 1);
/** Where a cue lies if it has no position. */
export const homeOf = (index) => store.derived.homes[index] ?? frameSize().map((side) => side / 2);
export const kindOf = (cue) => Object.keys(KINDS).find((kind) => kind in cue);
export const titleOf = (kind) => TITLES[kind] ?? words(kind ?? "cue");

/** Its words or its file, or else its kind. */
export function nameOf(cue) {
  const kind = kindOf(cue);
  const isNamed = typeof cue[kind] === "string" && kind !== "path" && !cue[kind].startsWith("data:");
  const name =
    isNamed &&
    filled(cue[kind])
      .replaceAll("<br>", " ")
      .replace(/<[^<>]*>|\{[^{}]*\}/g, "");
  return (name && name.trim().slice(0, 60)) || titleOf(kind);
}

const seconds = (value) =>
  value == null || Number.isNaN(Number(filled(value))) ? null : Number(filled(value));
export const duration = () => seconds(get(["duration"]));

export function spanOf(index) {
  const { start, end } = cues()[index];
  const first = seconds(start) ?? 0;
  return [first, Math.max(seconds(end) ?? duration() ?? exportLength(), first)];
}

/** The index of the cue that is picked, or null. */
export const picked = () => (store.picked in cues() ? store.picked : null);
export const pickedCue = () => cues()[picked()];

export function pickCue(index) {
  if (index === picked()) return;
  store.picked = index;
  announce(true);
}

/** Make the list of these, each the index of a cue that is there or a new cue, and pick one. */
function arrange(entries, pick) {
  const list = entries.map((entry) => (Number.isInteger(entry) ? cues()[entry] : entry));
  reorderStash("cues", entries);
  store.picked = pick;
  set(["cues"], list.length ? list : null, true);
}

const indices = () => [...cues().keys()];
export const addCue = (cue, place = cues().length) => arrange(indices().toSpliced(place, 0, cue), place);
export const removeCue = (index) => arrange(indices().toSpliced(index, 1), null);
export const copyCue = (index) => addCue(cues()[index], index + 1);
export const moveCue = (from, to) =>
  to in cues() && arrange(indices().toSpliced(from, 1).toSpliced(to, 0, from), to);
