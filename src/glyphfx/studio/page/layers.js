// The list of layers. The front one is on top, as in a paint program; a style lists them from the back.

import { channels, readStops, swatchOf } from "./colors.js";
import { adder, fold, isUnfolded, remover, unfold } from "./controls.js";
import { $, h, iconButton, words } from "./dom.js";
import { create, rowsOf, shapes, summary, typeOf } from "./fields.js";
import { atRest } from "./keys.js";
import { reorderStash } from "./stash.js";
import { fontSize, valueAt } from "./style.js";
import { inEm, round } from "./units.js";

const paintOf = (shape) => Object.entries(shape.properties).find(([, each]) => each.format === "paint") ?? [];

/** A new layer that shows from behind `others` of its kind: it reaches further, and has another colour. */
function behind(shape, others, size) {
  const [layer, reach, [key, paint]] = [create(shape), shape["x-reach"], paintOf(shape)];
  if (!others.length || !reach) return layer;
  const usual = shape.properties[reach].default;
  const along = (axis) => (value) => inEm(Array.isArray(value) ? value[axis] : value, size);
  const further = (axis) => {
    const lengths = others.map((other) => along(axis)(atRest(other[reach]) ?? usual));
    const most = lengths.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
    return `${round(most + (most < 0 ? -1 : 1) * along(axis)(usual))}em`;
  };
  layer[reach] = Array.isArray(usual) ? [0, 1].map(further) : further(0);
  const front = atRest(others[0][key]) ?? paint.default;
  const [fresh, old] = [paint.default, front.stops ? readStops(front.stops)[0].color : front].map(channels);
  if (fresh[3] === 255 && [0, 1, 2].every((i) => Math.abs(fresh[i] - old[i]) < 96)) layer[key] = "white";
  return layer;
}

/** Show each layer's paint beside its name. */
export function paintSwatches() {
  for (const swatch of document.querySelectorAll(".swatch")) swatch.refresh();
}

export function layersEditor(field, schema) {
  const idOf = (index) => `${field.id}.${index}`;
  const layers = () => valueAt(field.path) ?? [];
  const indices = () => [...layers().keys()];

  /** Make the list of these: each the index of a layer that is there, or a new layer. */
  const arrange = (entries) => {
    const isOld = Number.isInteger;
    entries
      .map((entry) => !isOld(entry) || isUnfolded(idOf(entry)))
      .forEach((open, i) => unfold(idOf(i), open));
    reorderStash(field.id, entries);
    field.change(
      entries.map((entry) => (isOld(entry) ? layers()[entry] : entry)),
      true,
    );
  };
  const move = (from, to) => arrange(indices().toSpliced(from, 1).toSpliced(to, 0, from));
  const kinds = shapes(schema.items);
  const shapeOf = (layer) => kinds.find((kind) => typeOf(kind) === layer.type);
  const order = (shape) => shape["x-order"] ?? Infinity;
  let dragged = null;

  const card = (layer, index) => {
    const [shape, name] = [shapeOf(layer), words(layer.type)];
    const mover = (way, label, to) => {
      const onclick = () => {
        move(index, to);
        const again = $(`${idOf(to)}:${way}`);
        (again.disabled ? $(idOf(to)) : again).focus();
      };
      const disabled = !(to in layers());
      return iconButton(way, `Move ${name} ${label}`, { id: `${idOf(index)}:${way}`, disabled, onclick });
    };
    const extras = [
      mover("up", "forward", index + 1),
      mover("down", "back", index - 1),
      remover(name, `${field.id}:add`, () => arrange(indices().toSpliced(index, 1))),
    ];
    const [key, setting] = paintOf(shape);
    const paint = () =>
      (key && (layers()[index]?.[key] ?? setting.default)) ?? valueAt(field.path.with(-1, "fill")) ?? "white";
    const swatch = h("i", {
      class: "swatch",
      refresh: () => swatch.style.setProperty("--paint", swatchOf(atRest(paint()))),
    });
    swatch.refresh();
    const element = fold(idOf(index), "card", [swatch, name], rowsOf(shape, [...field.path, index]), {
      extras,
    });
    Object.assign(element.firstChild, {
      title: summary(shape) ?? "",
      draggable: true,
      ondragstart: () => (dragged = index),
      ondragend: () => (dragged = null),
    });
    element.addEventListener("dragover", (event) => dragged !== null && event.preventDefault());
    element.addEventListener("drop", () => dragged !== null && move(dragged, index));
    return element;
  };

  const item = (shape) => {
    const add = () => {
      const others = layers().filter((layer) => shapeOf(layer) === shape);
      const staysBehind = (other) => order(other) < order(shape) || (other === shape && !shape["x-reach"]);
      const place = layers().findIndex((layer) => !staysBehind(shapeOf(layer)));
      arrange(
        indices().toSpliced(place < 0 ? Infinity : place, 0, behind(shape, others, fontSize(field.path))),
      );
    };
    return { label: words(typeOf(shape)), hint: summary(shape), add };
  };
  return [layers().map(card).reverse(), adder(`${field.id}:add`, "Add layer", kinds.map(item))];
}
