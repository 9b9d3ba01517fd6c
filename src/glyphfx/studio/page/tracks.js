// The keyed settings that the timeline shows, and changes to their keys' times.

import { labelOf } from "./controls.js";
import { clockOf } from "./keying.js";
import { countsBack, isKeys, spellTime, timesOf } from "./keys.js";
import { kindOf, picked, pickedCue } from "./scene.js";
import { store, withValue } from "./store.js";
import { resolved, setValue, valueAt } from "./style.js";

const GAP = 0.01; // keys keep their order, and stay this far apart
const SKIPPED = ["scene", "values", "cues"];
const UNLABELLED = ["layers", "tags", "styles", "style"];

function* tracksIn(value, path, names) {
  if (isKeys(value)) return yield { path, id: path.join("."), label: names.join(" › "), track: value };
  if (!value || typeof value !== "object") return;
  for (const [key, inner] of Object.entries(value).filter(([name]) => !SKIPPED.includes(name))) {
    const isItem = Array.isArray(value);
    const name = isItem ? (inner?.type ?? (value.length === 2 ? "xy"[key] : `${Number(key) + 1}`)) : key;
    const label = UNLABELLED.includes(name) ? [] : [labelOf(name || " ")];
    yield* tracksIn(inner, [...path, isItem ? Number(key) : key], [...names, ...label]);
  }
}

/** Those of the picked cue, or else of the file. Each is { path, id, label, track }. */
export function tracks() {
  const cue = pickedCue();
  if (!cue) return [...tracksIn(store.settings, [], [])];
  const whole = kindOf(cue) === "text" ? { ...resolved(cue.style ?? "default"), ...cue, style: null } : cue;
  return [...tracksIn(whole, ["cues", picked()], [])];
}

/** When its keys come, in the preview's seconds. */
export function secondsOf({ path, track }) {
  const { start, unit, length } = clockOf(path);
  return timesOf(track, length).map((time) => start + time * unit);
}

/** As near to `seconds` as its neighbours allow. */
export function moveKey(path, index, seconds, reshaped) {
  const [track, { start, unit, length, most }] = [valueAt(path), clockOf(path)];
  const [times, back] = [timesOf(track, length), countsBack(track.keys[index])];
  const [low, high] = [
    (times[index - 1] ?? -GAP) + GAP,
    (times[index + 1] ?? (back ? length : most) + GAP) - GAP,
  ];
  if (low > high) return;
  const time = Math.min(Math.max((seconds - start) / unit, low), high);
  setValue(path, withValue(track, ["keys", index, 0], spellTime(time, length, back)), reshaped);
}

/** Count a key and those after it from the end, or it and those before it from the start. None of them moves. */
export function countBack(path, index, back) {
  const [track, { length }] = [valueAt(path), clockOf(path)];
  const times = timesOf(track, length);
  const respelled = (key, i) =>
    (back ? i >= index : i <= index) ? [spellTime(times[i], length, back), key[1]] : key;
  setValue(path, { ...track, keys: track.keys.map(respelled) }, true);
}
