// The controls for settings that hold several things: lists, and tables by names that the user makes up.

import { catalog } from "./api.js";
import { choice, fold, nested, remover, row, subfield, textBox, unfold } from "./controls.js";
import { h, words } from "./dom.js";
import { create, imageChoice, rowsFor, rowsOf, shapes } from "./fields.js";
import { keyable } from "./keying.js";
import { reorderStash } from "./stash.js";
import { store, withValue } from "./store.js";
import { DEFS, valueAt } from "./style.js";
import { numeric } from "./units.js";

const link = (id, label, onclick, settings) =>
  h("button", { id, class: "link", onclick, ...settings }, label);
const current = (field) => valueAt(field.path) ?? field.usual;
const itemOf = (field, key, value, change, label) => ({
  ...subfield(field, key, value, change, label),
  path: [...field.path, key],
});

/** A card for each table, or a row for each plain value. */
export function list(field, schema) {
  if (!Array.isArray(field.value)) return table(field, { additionalProperties: { format: "color" } });
  const { items } = shapes(schema)[0];
  const [shape, isColors] = [shapes(items ?? {}).find((each) => each.properties), schema.format === "colors"];
  const noun = shape
    ? words(shape.title.replace(/\B[A-Z]/g, " $&").toLowerCase())
    : isColors
      ? "Color"
      : "Item";
  const item = (value, i) => {
    const remove = () => {
      reorderStash(field.id, [...field.value.keys()].toSpliced(i, 1));
      field.change(current(field).toSpliced(i, 1), true);
    };
    const drop = remover(`${noun.toLowerCase()} ${i + 1}`, `${field.id}:add`, remove);
    const change = (to, reshaped) =>
      to === null ? remove() : field.change(current(field).with(i, to), reshaped);
    const one = itemOf(field, i, value, change, i ? "" : field.label);
    if (typeof value === "object" && shape) {
      return fold(one.id, "card", `${noun} ${i + 1}`, rowsOf(shape, one.path), { extras: [drop] });
    }
    const [line] = [
      rowsFor(isColors ? { format: "color" } : { type: "string" }, {
        ...one,
        label: `${field.label} ${i + 1}`,
      }),
    ].flat();
    line.append(drop);
    return line;
  };
  const add = () => {
    unfold(`${field.id}.${field.value.length}`);
    field.change(
      [...current(field), shape ? create(shape, "white", true) : isColors ? "white" : "word"],
      true,
    );
  };
  const addLink = link(`${field.id}:add`, `Add ${shape ? `a ${noun.toLowerCase()}` : "one"}`, add, {
    class: "link inline",
  });
  return [row({ ...field, id: addLink.id }, addLink), field.value.map(item)];
}

/** The first font, then its fallbacks. */
export function fonts(field) {
  const all = () => [current(field)].flat();
  const offered = [...store.file.fonts, ...catalog.families];
  const put = (names, reshaped) => field.change(names.length === 1 ? names[0] : names, reshaped);
  const rows = all().map((font, i, { length }) => {
    const one = subfield(field, i, font, (name) => put(all().with(i, name)), i ? "Fallback" : field.label);
    const drop =
      length > 1 && remover(font.image ?? font, `${field.id}:add`, () => put(all().toSpliced(i, 1), true));
    if (typeof font === "string") return row(one, choice(one, offered, String), drop);
    const path = Array.isArray(field.value) ? [...field.path, i] : field.path;
    const leave = drop || remover("the grid", `${field.id}:add`, () => field.change(null, true));
    return fold(`${one.id}:grid`, "card", "Grid font", rowsOf(DEFS.BitmapFont, path), {
      extras: [leave],
      open: true,
    });
  });
  const fallback = () => put([...all(), offered.find((font) => !all().includes(font)) ?? offered[0]], true);
  const grid = () => put([create(DEFS.BitmapFont), ...all()], true);
  const links = [link(`${field.id}:add`, "Add a fallback font", fallback)];
  if (store.file.images.length)
    links.push(link(`${field.id}:grid`, "Add a grid", grid, { title: "A font that is an image" }));
  return [rows, h("div", { class: "links" }, links)];
}

function nameBox(field, add, settings) {
  const change = (name) => name && add(name);
  return row(
    field,
    textBox({ ...field, value: "", usual: "", change }, { placeholder: "Add a name", ...settings }),
  );
}

const putter = (field) => (name, value, reshaped) =>
  field.change(withValue(current(field), [name], value), reshaped);

/** A row for each name, such as a font's features. A sprite that is only an image can become a table. */
export function table(field, { additionalProperties: schema }) {
  const [put, isImage] = [putter(field), shapes(schema).some(({ format }) => format === "image")];
  const shape = shapes(schema).find((each) => each.properties);
  const entries = Object.entries(field.value).map(([name, value]) => {
    const entry = itemOf(field, name, value, (to, reshaped) => put(name, to, reshaped), name);
    const drop = remover(name, field.id, () => put(name, null, true));
    if (shape && typeof value === "object") {
      return fold(`${entry.id}:card`, "card", name, rowsOf(shape, entry.path), {
        extras: [drop],
        open: true,
      });
    }
    if (isImage) {
      const more = link(`${entry.id}:more`, "More", () => put(name, { image: current(field)[name] }, true), {
        class: "link inline",
      });
      return row(entry, imageChoice(entry), more, drop);
    }
    const line = (one) => {
      const isText = schema.format === "color" || (schema.format === "value" && typeof value !== "number");
      const change = (to) => one.change(isText ? (to ?? "") : numeric(to ?? 0));
      return row(one, textBox({ ...one, change }), drop);
    };
    return schema["x-keys"] ? keyable(entry, line) : line(entry);
  });
  const start = isImage ? store.file.images[0] : ({ value: "text", color: "white" }[schema.format] ?? 1);
  const add = (name) => put(name, current(field)[name] ?? start, true);
  const box = nameBox(field, add, !start && { placeholder: "No image in the folder", disabled: true });
  return [box, entries.length > 0 && nested(entries)];
}

/** A card for each name, whose rows are `body(path)`. A new one is `fresh`, and then `onAdd` is told. */
export function cards(field, fresh, body, onAdd = () => {}) {
  const [put, id] = [putter(field), `${field.id}:new`];
  const card = (name) => {
    const extras = [remover(name, id, () => put(name, null, true))];
    return fold(`${field.id}.${name}`, "card", name, () => body([...field.path, name]), { extras });
  };
  const add = (name) => {
    const isNew = !Object.hasOwn(current(field), name);
    unfold(`${field.id}.${name}`);
    put(name, isNew ? fresh : current(field)[name], true);
    if (isNew) onAdd(name);
  };
  return [Object.keys(field.value).map(card), nameBox({ ...field, id, label: "New" }, add)];
}
