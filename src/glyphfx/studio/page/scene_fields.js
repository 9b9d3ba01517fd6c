// The controls for what only a scene has: places in its frame, clips, files and its background.

import { catalog } from "./api.js";
import { colorPicker } from "./colors.js";
import { choice, nested, row, slider, subfield } from "./controls.js";
import { h } from "./dom.js";
import { imageChoice, number, pair, rowsOf, switchKind } from "./fields.js";
import { keyable } from "./keying.js";
import { otherTomls } from "./new_cues.js";
import { frameSize, homeOf, kindOf, KINDS } from "./scene.js";
import { isScene, store, withValue } from "./store.js";
import { DEFS, valueAt } from "./style.js";
import { numeric, round } from "./units.js";

const setInFile = (field) => row(field, h("small", {}, "Set in the file"));

/** Pixels or a percentage, along one side of the frame. It stays in the unit that it has. */
export function coordinate(field, axis = 0) {
  const side = (isScene() ? frameSize() : [1920, 1080])[axis];
  let isShare = false;
  const position = (value) => ((isShare = /%$/.test(value)) ? side / 100 : 1) * parseFloat(value);
  const slid = (pixels) => (isShare ? `${round(Math.round((1000 * pixels) / side) / 10)}%` : pixels);
  return row(field, slider(field, [0, side, 1], { position, slid, typed: (text) => numeric(text, "px") }));
}

/** A cue with no position shows the place that its anchor gives it. */
export function position(field, schema) {
  const usual = schema.examples?.[0] ?? homeOf(field.path[1]);
  return pair({ ...field, usual, value: field.value ?? usual }, schema, (half, _, axis) =>
    coordinate(half, axis),
  );
}

/** A name, or fractions of its box. Only those take keys. */
export function anchor(field, schema) {
  const isNamed = typeof field.value === "string";
  const place = Math.min(schema.enum.indexOf(field.value), 8);
  const change = (name) =>
    field.change(name === "fractions" ? [(place % 3) / 2, Math.floor(place / 3) / 2] : name, true);
  const menu = choice({ ...field, value: isNamed ? field.value : "fractions", change }, [
    ...schema.enum,
    "fractions",
  ]);
  const halves = (one) => pair({ ...one, usual: 0.5 }, { type: "number", "x-range": [0, 1, 0.01] }, number);
  return [row(field, menu), !isNamed && nested(keyable(field, halves))];
}

/** A menu of kinds, each with the value that it starts as. One that needs an image is offered if there is one. */
function kindMenu(field, kind, starts) {
  const offered = Object.keys(starts).filter((name) => starts[name] !== undefined);
  return row(
    field,
    choice({ ...field, value: kind, change: (to) => switchKind(field, kind, to, starts[to]) }, offered),
  );
}

export function clip(field) {
  const [[width, height], [image]] = [frameSize(), store.file.images];
  const kind = !field.value ? "none" : "box" in field.value ? "box" : "mask";
  const menu = kindMenu(field, kind, {
    none: null,
    box: { box: [0, 0, width, height] },
    mask: image && { mask: image },
  });
  return [menu, field.value && nested(rowsOf(kind === "box" ? DEFS.SoftRect : DEFS.Mask, field.path))];
}

export function background(field) {
  const isImage = typeof field.value === "string" && /\.[a-z]\w*$|^data:/i.test(field.value);
  const kind = field.value == null ? "none" : isImage ? "image" : "color";
  const menu = kindMenu(field, kind, { none: null, color: "#101018", image: store.file.images[0] });
  const one = subfield(field, kind, field.value, field.change, isImage ? "Image" : "Color");
  return [menu, field.value != null && row(one, (isImage ? imageChoice : colorPicker)(one))];
}

/** What particles or a mask show: an image, or a table such as a cue's. */
export function source(field, schema) {
  const kind = field.value == null ? "dots" : typeof field.value === "string" ? "image" : kindOf(field.value);
  const shapes = { rect: { rect: [16, 8] }, ellipse: { ellipse: [16, 16] }, text: { text: "*" } };
  const menu = kindMenu(field, kind, { dots: schema.default, image: store.file.images[0], ...shapes });
  const one = subfield(field, "file", field.value, field.change, "File");
  if (!(kind in KINDS)) return [menu, kind === "image" && row(one, imageChoice(one))];
  const own = rowsOf(KINDS[kind], field.path, [kind]);
  return [menu, nested(own, rowsOf(DEFS.Style, field.path, kind === "text" ? ["size", "fill"] : ["fill"]))];
}

export function file(field, schema) {
  const names = schema["x-files"] === "tomls" ? otherTomls() : store.file[schema["x-files"]];
  return typeof field.value === "string" ? row(field, choice(field, names, String)) : setInFile(field);
}

/** A menu of all that a style can be based on. */
export function styleMenu(field, first = []) {
  const named = isScene() ? Object.keys(store.settings.styles ?? {}) : [];
  const names = new Set([...first, ...named, ...Object.keys(catalog.presets), ...otherTomls()]);
  return row(
    field,
    choice(field, [...names], (name) => name || "None"),
  );
}

/** A cue's style. Where that is a table, this is its base. */
export function style(field) {
  const isTable = typeof field.value === "object" && field.value !== null;
  const usual = "text" in valueAt(field.path.slice(0, -1)) ? "default" : "caption";
  const change = (name) => {
    const now = valueAt(field.path);
    const isWhole = now === undefined || typeof now === "string";
    field.change(isWhole ? name || {} : withValue(now, ["base"], name || null), true);
  };
  return styleMenu({ ...field, value: isTable ? (field.value.base ?? "") : (field.value ?? usual), change }, [
    "",
  ]);
}
