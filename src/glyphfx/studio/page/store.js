// The style being edited, and its history. A look is the whole style as plain data, without its defaults.

import { catalog } from "./api.js";

const SETTINGS = catalog.schema.$defs.Style.properties;

export const store = {
  file: null, // the style file, as the server last reported it
  look: {},
  past: [],
  future: [],
  sample: { markup: "", values: {}, width: null }, // the text shown, which is no part of the style
};

const listeners = [];
let gesture = null; // a drag or a run of typing is one step to undo

/** `listener(reshaped)` hears of every change. With `reshaped`, the inspector needs building again. */
export const subscribe = (listener) => listeners.push(listener);
export const announce = (reshaped) => listeners.forEach((listener) => listener(reshaped));
export const endGesture = () => (gesture = null);

const sorted = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
export const same = (a, b) => JSON.stringify(a ?? null, sorted) === JSON.stringify(b ?? null, sorted);

/** The style file's own tags, and the other effects that those do not hide. */
export function effects() {
  const own = store.file.effects;
  return [...own, ...catalog.effects.filter(({ open }) => !own.some((tag) => tag.open === open))];
}

export const get = (path) => path.reduce((value, key) => value?.[key], store.look);

function withValue(holder, [key, ...rest], value) {
  const copy = Array.isArray(holder) ? [...holder] : { ...holder };
  copy[key] = rest.length ? withValue(copy[key], rest, value) : value;
  if (copy[key] == null) delete copy[key];
  return copy;
}

/** Change one value. Null leaves it to its default. */
export function set(path, value, reshaped = false) {
  const isDefault = path.length === 1 && same(value, SETTINGS[path[0]].default);
  // As in `Style.replace`, a weight that is asked for may thicken the font.
  const look = path[0] === "weight" ? withValue(store.look, ["synthetic_bold"], null) : store.look;
  setLook(withValue(look, path, isDefault ? null : value), reshaped, reshaped ? null : path.join());
}

export function setLook(look, reshaped = true, partOf = null) {
  if (!same(look, store.look)) {
    if (!partOf || partOf !== gesture) store.past.push(store.look);
    [store.look, store.future, gesture] = [look, [], partOf];
  }
  announce(reshaped);
}

function stepHistory(from, to) {
  if (!from.length) return;
  to.push(store.look);
  store.look = from.pop();
  endGesture();
  announce(true);
}
export const undo = () => stepHistory(store.past, store.future);
export const redo = () => stepHistory(store.future, store.past);

/** The settings in which `to` differs from `from`, with null for those that it lacks. */
export function difference(from, to) {
  const keys = Object.keys({ ...from, ...to }).filter((key) => !same(from[key], to[key]));
  return Object.fromEntries(keys.map((key) => [key, to[key] ?? null]));
}

export const withChanges = (look, changes) =>
  Object.entries(changes).reduce((result, [key, value]) => withValue(result, [key], value), look);

export const changes = () => difference(store.file.look, store.look);
export const hasChanges = () => Object.keys(changes()).length > 0;

/** The body of a request: all that is on the page. */
export function pageState(view = {}) {
  const { version, revision } = store.file;
  return JSON.stringify({ ...store.sample, changes: changes(), version, revision, ...view }, (_, value) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
}

/** Whether a setting is keys, or a pair or list with some in it. A layer's own settings do not count. */
export const hasKeys = (value) => (Array.isArray(value) ? value.some(hasKeys) : Array.isArray(value?.keys));

/** With all keys in it at their last values. */
export function atRest(value) {
  if (Array.isArray(value)) return value.map(atRest);
  if (hasKeys(value)) return value.keys.at(-1)[1];
  if (!value || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, atRest(each)]));
}
