// Keys as plain data: { keys: [[time, value]], ease, loop }. Nothing here changes what it is given.

import { catalog } from "./api.js";
import { channels, hex, STOP } from "./colors.js";
import { lookUp } from "./lookup.js";
import { withValue } from "./store.js";
import { quantity, round } from "./units.js";

export const isKeys = (value) => Array.isArray(value?.keys);

/** Whether a setting is keys, or a pair or list with some in it. A layer's own settings do not count. */
export const hasKeys = (value) => (Array.isArray(value) ? value.some(hasKeys) : isKeys(value));

/** With all keys in it at their last values. */
export function atRest(value) {
  if (Array.isArray(value)) return value.map(atRest);
  if (isKeys(value)) return value.keys.at(-1)[1];
  if (!value || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, atRest(each)]));
}

export const countsBack = ([time]) => time === "end" || time < 0;

/** When each key comes in a cue of `length`. As in the engine, they close up where there is too little time. */
export function timesOf({ keys }, length) {
  const times = keys.map(([time]) => (time === "end" ? 0 : time));
  const back = keys.findIndex(countsBack);
  if (back < 0) return times;
  const pace = Math.min(1, length / ((times[back - 1] ?? 0) - times[back]) || 1);
  return times.map((time, i) => time * pace + (i < back ? 0 : length));
}

/** A time as a key spells it. */
export function spellTime(time, length, back) {
  const written = Number((back ? time - length : time).toFixed(3));
  return back && written >= 0 ? "end" : written;
}

export const easingsOf = ({ keys, ease = "linear" }) =>
  Array.isArray(ease) ? ease : keys.slice(1).map(() => ease);

export function withEasings(track, easings) {
  const [first = "linear"] = easings;
  const ease = easings.some((each) => each !== first) ? easings : first === "linear" ? null : first;
  return withValue(track, ["ease"], ease);
}

/** An easing at even steps from 0 to 1. */
export const curveOf = (name) => catalog.curves[name] ?? lookUp("curve", name) ?? [0, 1];

function eased(name, share) {
  const curve = curveOf(name);
  const place = share * (curve.length - 1);
  const step = Math.min(Math.floor(place), curve.length - 2);
  return curve[step] + (curve[step + 1] - curve[step]) * (place - step);
}

/** For the controls to show. The picture's values are the engine's. */
function mix(from, to, share) {
  const part = (value, i) => (Array.isArray(value) ? value[i] : value);
  const list = [from, to].find(Array.isArray);
  if (list) return list.map((_, i) => mix(part(from, i), part(to, i), share));
  const [a, b] = [from, to].map(quantity);
  if (a && b) {
    const [amount, unit] = [Number((a.amount + (b.amount - a.amount) * share).toFixed(3)), a.unit || b.unit];
    if (a.amount && b.amount && a.unit !== b.unit) return share < 0.5 ? from : to;
    return unit ? amount + unit : amount;
  }
  const [start, stop] = [from, to].map((each) => String(each).match(STOP));
  const [old, fresh] = [start, stop].map((match) => channels(match[1]));
  const within = Math.min(Math.max(share, 0), 1);
  const alpha = old[3] + (fresh[3] - old[3]) * within;
  const weight = alpha ? (within * fresh[3]) / alpha : within;
  const color = hex([...[0, 1, 2].map((i) => old[i] + (fresh[i] - old[i]) * weight), alpha]);
  return start[2] && stop[2] ? `${color} ${mix(start[2], stop[2], share)}%` : color;
}

export function valueOf(track, time, length) {
  const times = timesOf(track, length);
  const [first, span] = [times[0], times.at(-1) - times[0]];
  if (track.loop && span && time > first + span) {
    const isBackwards = track.loop === "mirror" && Math.floor((time - first) / span) % 2;
    time = round(first + (isBackwards ? span - ((time - first) % span) : (time - first) % span));
  }
  const before = times.findLastIndex((each) => each <= time);
  if (before < 0 || before === times.length - 1 || times[before] === time)
    return track.keys[Math.max(before, 0)][1];
  const share = eased(easingsOf(track)[before], (time - times[before]) / (times[before + 1] - times[before]));
  return mix(track.keys[before][1], track.keys[before + 1][1], share);
}

/** With a new key, which takes the easing of the gap that it lands in. */
export function withKey(track, time, length, value) {
  const place = timesOf(track, length).findLastIndex((each) => each < time) + 1;
  const back = place > 0 && countsBack(track.keys[place - 1]);
  const keys = track.keys.toSpliced(place, 0, [spellTime(time, length, back), value]);
  const easings = easingsOf(track);
  const gap = Math.max(Math.min(place, easings.length) - 1, 0);
  return withEasings({ ...track, keys }, easings.toSpliced(gap, 0, easings[gap] ?? track.ease ?? "linear"));
}

/** The last key to go leaves its value. */
export function withoutKey(track, index) {
  if (track.keys.length === 1) return track.keys[0][1];
  const easings = easingsOf(track).toSpliced(Math.max(index - 1, 0), 1);
  return withEasings({ ...track, keys: track.keys.toSpliced(index, 1) }, easings);
}
