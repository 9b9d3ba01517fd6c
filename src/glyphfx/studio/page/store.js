// The document being edited, and its history. Its settings are any table of plain data.

export const store = {
  file: null, // as the server last reported it
  settings: {},
  past: [],
  future: [],
  sample: { markup: "", values: {}, width: null }, // what the preview needs, but is no part of the file
  backdrop: null, // { name, t }
  picked: null, // the index of a scene's cue
  derived: { effects: [], homes: [] }, // what the engine made of the settings: their tags, and each cue's usual place
};

const listeners = [];
let gesture = null; // a drag or a run of typing is one step to undo
let held = null; // a drag that changes several settings

/** `listener(reshaped)` hears of every change. With `reshaped`, the inspector needs building again. */
export const subscribe = (listener) => listeners.push(listener);
export const announce = (reshaped) => listeners.forEach((listener) => listener(reshaped));
export const endGesture = () => (gesture = held && gesture);
export const holdGesture = (on) => ([gesture, held] = [null, on ? "drag" : null]);
export const isScene = () => store.file.kind === "scene";

export const isTable = (value) => value?.constructor === Object;

const sorted = (_, value) => (isTable(value) ? Object.fromEntries(Object.entries(value).sort()) : value);
export const same = (a, b) => JSON.stringify(a ?? null, sorted) === JSON.stringify(b ?? null, sorted);

export const at = (table, path) => path.reduce((value, key) => value?.[key], table);
export const get = (path) => at(store.settings, path);

/** With a scene's values for its `<var>`s. */
export function filled(value) {
  const given = (tag, name) => store.settings.values?.[name] ?? store.sample.values[name] ?? name;
  return typeof value === "string" ? value.replace(/<var=([^<>]+)>/g, given) : value;
}

export function withValue(holder, [key, ...rest], value) {
  const copy = Array.isArray(holder) ? [...holder] : { ...holder };
  copy[key] = rest.length ? withValue(copy[key], rest, value) : value;
  if (copy[key] == null) delete copy[key];
  return copy;
}

/** Change one value in `settings`, which then become the document's. Null leaves it to its default. */
export const set = (path, value, reshaped = false, settings = store.settings) =>
  setSettings(withValue(settings, path, value), reshaped, reshaped ? null : path.join());

export function setSettings(settings, reshaped = true, partOf = null) {
  partOf = held ?? partOf;
  if (!same(settings, store.settings)) {
    if (!partOf || partOf !== gesture) store.past.push(store.settings);
    [store.settings, store.future, gesture] = [settings, [], partOf];
  }
  announce(reshaped);
}

function stepHistory(from, to) {
  if (!from.length) return;
  to.push(store.settings);
  store.settings = from.pop();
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

export const withChanges = (settings, changes) =>
  Object.entries(changes).reduce((result, [key, value]) => withValue(result, [key], value), settings);

export const pick = (settings, keys) => Object.fromEntries(keys.map((key) => [key, settings[key] ?? null]));

export const changes = () => difference(store.file.settings, store.settings);
export const hasChanges = () => Object.keys(changes()).length > 0;

/** JSON that the server can read, which half of a surrogate pair is not. */
export const toJson = (data) =>
  JSON.stringify(data, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));

/** The body of a request: all that is on the page. */
export function pageState(view = {}) {
  const { version, revision } = store.file;
  return toJson({ ...store.sample, changes: changes(), version, revision, ...view });
}
