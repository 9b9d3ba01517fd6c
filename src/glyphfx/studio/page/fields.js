// From a setting's JSON Schema to its controls. Nothing here knows a layer or a paint by name.

import { catalog } from "./api.js";
import { fonts, list, table } from "./collections.js";
import { colorPicker, readStops } from "./colors.js";
import {
  choice,
  fold,
  labelOf,
  nested,
  row,
  slider,
  subfield,
  textBox,
  toggle,
  verbatimBox,
} from "./controls.js";
import { iconButton, words } from "./dom.js";
import { effectsEditor } from "./effects.js";
import { keyable } from "./keying.js";
import { atRest, hasKeys, isKeys } from "./keys.js";
import { layersEditor } from "./layers.js";
import { homeOf } from "./scene.js";
import { anchor, background, clip, coordinate, file, position, source, style } from "./scene_fields.js";
import { exchange } from "./stash.js";
import { fitStops, stopsEditor } from "./stops.js";
import { same, store } from "./store.js";
import { fontSize, setValue, valueAt } from "./style.js";
import { inEm, numeric, round } from "./units.js";

const SIDES = ["left", "top", "right", "bottom"];

const resolve = (schema) => (schema.$ref ? catalog.schema.$defs[schema.$ref.split("/").pop()] : schema);

/** All the shapes that a setting may take. */
export const shapes = (schema) => (schema.anyOf ? schema.anyOf.flatMap(shapes) : [resolve(schema)]);
export const typeOf = (shape) => shape.properties?.type?.enum[0];
export const summary = (shape) =>
  shape.description?.split("\n\n")[0].replaceAll("`", "").replaceAll("\n", " ");

/** A new value of a shape, with what it cannot do without, or `amply` with every example. Colours start from `color`. */
export function create(shape, color = "white", amply = false) {
  const starts = { color, stops: [color, "#ff6b57"], image: store.file.images[0] };
  const start = ([key, { format, examples }]) => [
    key,
    key === "type" ? typeOf(shape) : (starts[format] ?? examples?.[0]),
  ];
  const isNeeded = ([key, { examples }]) => shape.required?.includes(key) || (amply && examples);
  return Object.fromEntries(Object.entries(shape.properties).filter(isNeeded).map(start));
}

/** One setting of the object at `path`. In a file, `false` turns off what a base turned on. */
export function fieldAt(shape, path, key) {
  const [usual, here] = [shape.properties[key].default, [...path, key]];
  const change = (value, reshaped) => setValue(here, same(value, usual) ? null : value, reshaped, usual);
  const value = usual === null && valueAt(here) === false ? null : (valueAt(here) ?? usual);
  return {
    id: here.join("."),
    label: labelOf(key),
    hint: key,
    path: here,
    usual,
    value,
    change,
  };
}

/** The rows for the settings of the object at `path`. */
export const rowsOf = (shape, path, keys = Object.keys(shape.properties)) =>
  keys
    .filter((key) => key !== "type")
    .flatMap((key) => rowsFor(shape.properties[key], fieldAt(shape, path, key)));

export function rowsFor(schema, field) {
  if (schema.default === null && schema.examples) return optionalValue(field, schema);
  if (!schema["x-keys"] || schema.format === "paint") return controlsFor(schema, field);
  if (hasKeys(field.value) && !isKeys(field.value)) {
    return schema.format === "stops" ? pair(field, schema, textRow) : controlsFor(schema, field);
  }
  const start = schema.format === "position" ? homeOf(field.path[1]) : schema["x-range"]?.[0];
  return keyable(field, (one) => controlsFor(schema, one), {
    start,
    fit: schema.format === "stops" ? fitStops : undefined,
  });
}

const textRow = (field) => row(field, textBox(field));

function controlsFor(schema, field) {
  const [shape, ...others] = shapes(schema);
  if (schema.format in BY_FORMAT) return BY_FORMAT[schema.format](field, schema);
  if (shape.enum) return menu(field, shape.enum);
  if (shape.type === "boolean") return row(field, toggle(field));
  if (shape.type === "number" || shape.type === "integer") {
    if (others.some((each) => each.prefixItems)) return oneOrPair(field, schema);
    return Array.isArray(field.value) ? pair(field, schema, number) : number(field, schema);
  }
  if (shape.prefixItems) return pair(field, schema, number);
  if (shape.properties) return field.usual === null ? optional(field, shape) : part(field, shape);
  if (shape.type === "array") return list(field, schema);
  if (shape.type === "object") return table(field, shape);
  return textRow(field);
}

function menu(field, names) {
  if (field.usual !== null) return row(field, choice(field, names));
  const change = (name) => field.change(name === "auto" ? null : name);
  return row(field, choice({ ...field, value: field.value ?? "auto", change }, ["auto", ...names]));
}

export function number(field, schema) {
  const most = Math.max(2 * Math.abs(field.value) || 0, shapes(schema)[0].type === "integer" ? 16 : 1);
  const step = shapes(schema)[0].type === "integer" ? 1 : most / 100;
  const typed = (text) => numeric(text, schema["x-unit"]);
  return row(field, slider(field, schema["x-range"] ?? [0, most, step], { typed }));
}

/** The slider runs in em. A length written in pixels stays in pixels. */
function length(field, schema) {
  let inPixels = false;
  const position = (value) => {
    inPixels = Boolean(parseFloat(value)) && !/em/i.test(value);
    return inEm(value, fontSize(field.path));
  };
  const slid = (em) => (inPixels ? Number((em * fontSize(field.path)).toFixed(1)) : `${round(em)}em`);
  const typed = (text) => numeric(text, "px");
  return row(field, slider(field, schema["x-range"] ?? [0, 0.5, 0.005], { position, slid, typed }));
}

/** A row for each part. A part that has keys of its own has its own key button. */
export function pair(field, schema, control) {
  const halves = (value) => (Array.isArray(value) ? value : [value, value]);
  const usual = halves(field.usual ?? 0);
  let all = halves(field.value);
  const areSides = control === number && all.length === SIDES.length && !schema["x-parts"];
  const names = schema["x-parts"] ?? (areSides ? SIDES : all.length === 2 ? ["x", "y"] : all.map((_, i) => i + 1));
  const parts = all.map((value, i) => {
    const change = (to, reshaped) => field.change((all = all.with(i, to ?? usual[i] ?? all[i])), reshaped);
    const label = areSides || names[i].length > 4 ? words(names[i]) : undefined;
    const half = { ...subfield(field, names[i], value, change, label), usual: usual[i] };
    const rows = (one) => control(one, schema, i);
    return hasKeys(field.value) ? keyable(half, rows) : rows(half);
  });
  return areSides ? [row(field), nested(parts)] : parts;
}

/** One number for both halves, or a number for each. */
function oneOrPair(field, schema) {
  const isPair = Array.isArray(field.value);
  let now = field.value;
  const one = { ...field, change: (value, reshaped) => field.change((now = value ?? field.usual), reshaped) };
  const rows = isPair ? pair(one, schema, number) : [number(one, schema)];
  const onclick = () => field.change(isPair ? now[0] : [now, now], true);
  const label = `${field.label} as ${isPair ? "one number" : "two numbers"}`;
  const button = iconButton(isPair ? "join" : "split", label, {
    id: `${field.id}:pair`,
    class: "icon pairing",
    onclick,
  });
  if (!hasKeys(field.value)) rows[0].firstChild.after(button);
  return rows;
}

/** Change a field from one kind to another: to what it last was as that kind, or else to `fresh`. */
export function switchKind(field, from, to, fresh) {
  const value = valueAt(field.path) ?? field.usual;
  field.change(exchange({ ...field, value }, from, to) || fresh, true);
}

/** A switch, which starts the setting as `fresh`. While it is on, `rows()` stand under it. */
function switched(field, fresh, rows) {
  const change = (on) => switchKind(field, !on, on, on ? fresh : null);
  return [
    row(field, toggle({ ...field, value: Boolean(field.value), change })),
    field.value && nested(rows()),
  ];
}

function optionalValue(field, schema) {
  const inner = { ...field, id: schema.format === "color" ? `${field.id}.color` : field.id };
  return switched(field, schema.examples[0], () => rowsFor({ ...schema, default: undefined }, inner));
}

const optional = (field, shape) => switched(field, create(shape), () => rowsOf(shape, field.path));

/** A table that is always there, such as the look of a caption's spoken words. */
const part = (field, shape) => fold(field.id, "card", field.label, () => rowsOf(shape, field.path));

function paint(field, schema) {
  const kinds = shapes(schema).filter(typeOf);
  const shape = kinds.find((kind) => typeOf(kind) === field.value?.type);
  const colorOf = (value) =>
    value?.stops
      ? readStops(atRest(value.stops))[0].color
      : value?.type
        ? "white"
        : (atRest(value) ?? "white");
  const change = (to) => {
    const [kind, color] = [
      kinds.find((each) => typeOf(each) === to),
      colorOf(valueAt(field.path) ?? field.usual),
    ];
    switchKind(field, type, to, kind ? create(kind, color) : to === "auto" ? null : color);
  };
  const types = ["solid", ...kinds.map(typeOf), ...(schema.default === null ? ["auto"] : [])];
  const type = field.value == null ? "auto" : (field.value.type ?? "solid");
  const kindMenu = choice({ ...field, value: type, change }, types);
  for (const [i, kind] of kinds.entries()) {
    if (kind === shape || !Object.values(create(kind)).includes(undefined)) continue;
    Object.assign(kindMenu.options[i + 1], {
      disabled: true,
      text: `${words(typeOf(kind))} (no image in the folder)`,
    });
  }
  if (type === "auto") return row(field, kindMenu);
  if (shape) return [row(field, kindMenu), rowsOf(shape, field.path)];
  const solid = subfield(field, "color", field.value, field.change, "Color");
  return [row(field, kindMenu), rowsFor({ format: "color", "x-keys": schema["x-keys"] }, solid)];
}

export const imageChoice = (field) =>
  choice(field, store.file.images, (name) => (name.startsWith("data:") ? "Embedded image" : name));

const BY_FORMAT = {
  length,
  paint,
  fonts,
  anchor,
  background,
  clip,
  file,
  position,
  source,
  style,
  colors: list,
  layers: layersEditor,
  text: textRow,
  verbatim: (field) => row(field, verbatimBox(field)),
  lines: (field) => row(field, verbatimBox(field, true)),
  coordinate: (field) => coordinate(field),
  stops: stopsEditor,
  effects: effectsEditor,
  color: (field) => row(field, colorPicker(field)),
  image: (field) => row(field, imageChoice(field)),
  "length-pair": (field, schema) => pair(field, schema, length),
  "length-or-pair": (field, schema) => pair(field, schema, length),
};
