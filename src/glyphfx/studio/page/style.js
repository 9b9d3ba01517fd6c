// Reading and changing a style's settings wherever it stands: as the file, under a name or in a cue.
// A style inside the file holds only what differs from its base, and the page shows the whole of it.

import { catalog } from "./api.js";
import { atRest } from "./keys.js";
import { lookUp } from "./lookup.js";
import {
  at,
  difference,
  get,
  isScene,
  isTable,
  same,
  set,
  setSettings,
  store,
  withChanges,
  withValue,
} from "./store.js";

export const DEFS = catalog.schema.$defs;
export const STYLE = DEFS.Style;

const isLook = (key) => DEFS.Captions.properties[key]?.$ref?.endsWith("/WordLook");

/** Captions and their looks change the base's key by key. Any other setting replaces the base's. */
const merges = ([first, second, ...more]) =>
  first === "captions" && !more.length && (!second || isLook(second));

function merged(base, own, path = []) {
  const inner = ([key, value]) => {
    const isMerged = merges([...path, key]) && isTable(value) && isTable(base[key]);
    return [key, isMerged ? merged(base[key], value, [...path, key]) : value];
  };
  return { ...base, ...Object.fromEntries(Object.entries(own).map(inner)) };
}

/** All the settings of a style that is given as a table, a name or a file. `open` are the names on the way. */
export function resolved(style, open = []) {
  if (style == null) return {};
  if (isTable(style)) return merged(resolved(style.base, open), withValue(style, ["base"], null));
  const own = isScene() && !open.includes(style) && store.settings.styles?.[style];
  return own ? resolved(own, [...open, style]) : (catalog.presets[style] ?? lookUp("base", style) ?? {});
}

/** The style inside the file that a path leads into, if any. */
function holderOf(path) {
  const [list, name, key] = path;
  const based = (place, rest, style, open) => {
    const own = isTable(style) ? style : { base: style };
    return { place, rest, own, inherited: resolved(own.base, open) };
  };
  const [place, item] = [path.slice(0, 2), key !== undefined && get([list, name])];
  if (list === "styles" && item) return based(place, path.slice(2), item, [name]);
  if (list !== "cues" || !item) return null;
  if (key === "style" && path.length > 3)
    return based([...place, key], path.slice(3), item.style ?? "caption");
  if (!("text" in item && key in STYLE.properties)) return null;
  if (isTable(item.style) && !(key in item)) return based([...place, "style"], path.slice(2), item.style);
  return { place, rest: path.slice(2), own: item, inherited: resolved(item.style ?? "default") };
}

/** As `get`, with what a base gives. */
export function valueAt(path) {
  const holder = holderOf(path);
  return holder ? at(merged(holder.inherited, holder.own), holder.rest) : get(path);
}

/** As `set`. Null stands for `usual`, the default, which has to be spelled out where a base gives another. */
export function setValue(path, value, reshaped, usual) {
  const off = usual ?? false; // TOML has no null
  const holder = holderOf(path);
  if (!holder) {
    const isGiven = path.length > 1 && merges(path.slice(0, -1)) && at(resolved(get(["base"])), path) != null;
    const thickens = path.length === 1 && path[0] === "weight"; // as in `Style.replace`
    const settings = thickens ? withValue(store.settings, ["synthetic_bold"], null) : store.settings;
    return set(path, value ?? (isGiven ? off : null), reshaped, settings);
  }
  const { place, rest, own, inherited } = holder;
  const head = rest.filter((_, depth) => !depth || merges(rest.slice(0, depth)));
  const [given, next] = [inherited, withValue(merged(inherited, own), rest, value)].map((each) =>
    at(each, head),
  );
  const written = withValue(own, head, same(next, given) ? null : (next ?? off));
  setSettings(withValue(store.settings, place, written), reshaped, reshaped ? null : path.join());
}

/** Give the file's style another base. What it had from the old one, it now has from the new. */
export function setBase(base, table) {
  const own = difference(resolved(get(["base"])), store.settings);
  setSettings(withChanges(table, { ...own, base }));
}

/** The pixels of an em for the setting at `path`. For a shape, that is its height. */
export function fontSize(path = []) {
  const root = ["cues", "styles"].includes(path[0]) ? path.slice(0, 2) : [];
  const cue = path[0] === "cues" && get(root);
  const sizeAt = (place) => Number(valueAt([...place, "size"])) || STYLE.properties.size.default;
  if (!cue || "text" in cue) return sizeAt(root);
  if ("captions" in cue) return sizeAt([...root, "style"]);
  return Number(atRest(cue.rect ?? cue.ellipse)?.[1] ?? cue.height) || 100;
}

/** The file's own tags, and the other effects that those do not hide. */
export function effects() {
  const own = store.derived.effects;
  return [...own, ...catalog.effects.filter(({ open }) => !own.some((tag) => tag.open === open))];
}
