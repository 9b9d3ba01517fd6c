// The list of layers. The front one is on top, as in a paint program; a style lists them from the back.

import { swatchOf } from "./colors.js";
import { adder, fold, isUnfolded, remover, unfold } from "./controls.js";
import { $, h, iconButton, words } from "./dom.js";
import { create, rowsOf, shapes, summary, typeOf } from "./fields.js";
import { atRest, get, set } from "./store.js";

const idOf = (index) => `layers.${index}`;
const layers = () => get(["layers"]) ?? [];

/** Make the list of these: each the index of a layer that is there, or a new layer. */
function arrange(entries) {
  const isOld = Number.isInteger;
  entries
    .map((entry) => !isOld(entry) || isUnfolded(idOf(entry)))
    .forEach((open, i) => unfold(idOf(i), open));
  set(
    ["layers"],
    entries.map((entry) => (isOld(entry) ? layers()[entry] : entry)),
    true,
  );
}

const indices = () => [...layers().keys()];
const move = (from, to) => arrange(indices().toSpliced(from, 1).toSpliced(to, 0, from));

/** Show each layer's paint beside its name. */
export function paintSwatches() {
  for (const swatch of document.querySelectorAll(".swatch")) swatch.refresh();
}

export function layersEditor(schema) {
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
      remover(name, "layers:add", () => arrange(indices().toSpliced(index, 1))),
    ];
    const [key, setting] = Object.entries(shape.properties).find(([, each]) => each.format === "paint") ?? [];
    const paint = () => (key && (get(["layers", index, key]) ?? setting.default)) ?? get(["fill"]) ?? "white";
    const swatch = h("i", {
      class: "swatch",
      refresh: () => swatch.style.setProperty("--paint", swatchOf(atRest(paint()))),
    });
    const element = fold(idOf(index), "card", [swatch, name], rowsOf(shape, ["layers", index]), { extras });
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
      const place = layers().findIndex((layer) => order(shapeOf(layer)) >= order(shape));
      arrange(indices().toSpliced(place < 0 ? Infinity : place, 0, create(shape)));
    };
    return { label: words(typeOf(shape)), hint: summary(shape), add };
  };
  return [layers().map(card).reverse(), adder("layers:add", "Add layer", kinds.map(item))];
}
