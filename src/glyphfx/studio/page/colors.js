// Colours, and a gradient's stops.

import { remover, round, row, slider, subfield } from "./controls.js";
import { h, iconButton } from "./dom.js";
import { store } from "./store.js";

const probe = new OffscreenCanvas(1, 1).getContext("2d");
const selected = new Map(); // the stop being edited, by its gradient's id

/** Any CSS colour as [red, green, blue, alpha] in 0..255. */
function channels(color) {
  probe.fillStyle = "black";
  const { fill = "white" } = store.look;
  const current = typeof fill === "string" ? fill : "gray";
  probe.fillStyle = color.replaceAll(/currentcolor/gi, current);
  const css = probe.fillStyle;
  if (css.startsWith("#")) return [...css.match(/\w\w/g).map((pair) => parseInt(pair, 16)), 255];
  const [red, green, blue, alpha = 1] = css.match(/-?[\d.]+(e-?\d+)?/g).map(Number);
  const unit = css.startsWith("color(") ? 255 : 1; // as a mix or a relative colour comes back
  const levels = [red * unit, green * unit, blue * unit, alpha * 255];
  return levels.map((level) => Math.round(Math.min(Math.max(level, 0), 255)));
}

const hex = (values) =>
  "#" +
  values
    .map((value) => Math.round(value).toString(16).padStart(2, "0"))
    .join("")
    .replace(/^(.{6})ff$/, "$1");

/** A swatch, the colour in words, and its opacity. */
export function colorPicker({ id, label, value, change }) {
  const swatch = h("input", { type: "color", id, "aria-label": label });
  const box = h("input", {
    id: `${id}:text`,
    class: "css",
    spellcheck: false,
    "aria-label": `${label} in CSS`,
  });
  const alpha = h("input", {
    type: "number",
    id: `${id}:alpha`,
    min: 0,
    max: 100,
    "aria-label": `${label} opacity`,
  });
  const showColor = (color) => {
    const values = channels((value = box.value = color));
    swatch.value = hex(values.slice(0, 3));
    if (document.activeElement !== alpha) alpha.value = Math.round(values[3] / 2.55);
    return color;
  };
  const mix = (color, opacity) => change(showColor(hex([...channels(color).slice(0, 3), opacity])));
  swatch.oninput = () => mix(swatch.value, channels(value)[3]);
  const fade = (percent) => {
    if (!/currentcolor/i.test(value)) return mix(value, (percent * 255) / 100);
    const origin = value.replace(/^rgb\(from (.*) r g b \/ [\d.]+%\)$/, "$1");
    change(showColor(`rgb(from ${origin} r g b / ${percent}%)`));
  };
  alpha.oninput = () => alpha.value && alpha.validity.valid && fade(alpha.value);
  box.onchange = () => change(showColor(box.value.trim().replace(/^(?=([\da-f]{2}){3,4}$)/i, "#") || value));
  showColor(value);
  return h("span", { class: "color" }, swatch, box, alpha, "%");
}

/** Stops as { color, at } in percent. As in CSS, those with no place share the gaps evenly. */
function readStops(stops) {
  const read = stops.map((stop) => stop.trim().match(/^(.*?)(?: +([+-]?[\d.]+)%)?$/s));
  const places = read.map((match) => match[2] && Number(match[2]));
  places[0] ??= 0;
  places[places.length - 1] ??= 100;
  for (let i = 1; i < places.length; i++) {
    const next = places.findIndex((at, j) => j >= i && at !== undefined);
    places[i] = Math.max(places[i - 1], places[i - 1] + (places[next] - places[i - 1]) / (next - i + 1));
  }
  return read.map((match, i) => ({ color: match[1], at: places[i] }));
}

/** A paint as a CSS background, for swatches. */
export function swatchOf(paint) {
  if (typeof paint === "string") return `linear-gradient(${hex(channels(paint))} 0 0)`;
  const stops = readStops(paint.stops ?? [paint.topleft ?? "gray", paint.bottomright ?? "silver"]);
  const colors = [stops[0], ...stops].map(({ color, at }) => `${hex(channels(color))} ${at}%`);
  return `linear-gradient(90deg, ${colors})`;
}

/** A bar with a handle for each stop, and the settings of the one last touched. */
export function stopsEditor(field) {
  const stops = readStops(field.value);
  const inOrder = () => stops.toSorted((a, b) => a.at - b.at);
  const written = () => inOrder().map(({ color, at }) => `${color} ${round(at)}%`);
  const bar = h("div", { class: "ramp", title: "Click to add a stop" });
  const details = h("div");
  let current = stops[Math.min(selected.get(field.id) ?? 0, stops.length - 1)];

  const paint = () => {
    bar.style.setProperty("--paint", swatchOf({ stops: written() }));
    stops.forEach((stop, i) => {
      handles[i].value = stop.at;
      handles[i].style.setProperty("--color", hex(channels(stop.color).slice(0, 3)));
      handles[i].classList.toggle("current", stop === current);
    });
  };
  const commit = (reshaped) => {
    selected.set(field.id, Math.max(inOrder().indexOf(current), 0));
    field.change(written(), reshaped);
    if (!reshaped) paint();
  };
  const add = (at) => {
    const before = inOrder().findLast((stop) => stop.at <= at) ?? inOrder()[0];
    const after = inOrder().find((stop) => stop.at > at) ?? before;
    const share = before === after ? 0 : (at - before.at) / (after.at - before.at);
    const [from, to] = [before, after].map((stop) => channels(stop.color));
    stops.push((current = { color: hex(from.map((value, i) => value + share * (to[i] - value))), at }));
    commit(true);
  };
  const select = (stop) => {
    current = stop;
    const color = subfield(field, "color", stop.color, (value) => ((stop.color = value), commit()), "Stop");
    const move = (value) => ((stop.at = Number(value) || 0), commit());
    const place = subfield(field, "at", round(stop.at), move, "Position");
    details.replaceChildren(row(color, colorPicker(color)), row(place, slider(place, [0, 100, 1])));
    paint();
  };
  const handles = stops.map((stop, i) => {
    const oninput = (event) => ((stop.at = event.target.valueAsNumber), select(stop), commit());
    const settings = {
      id: `${field.id}.${i}`,
      "aria-label": `Stop ${i + 1}`,
      oninput,
      onfocus: () => select(stop),
    };
    return h("input", { type: "range", onpointerdown: () => select(stop), ...settings });
  });
  const addBeside = () => {
    const other =
      inOrder().find((stop) => stop.at > current.at) ?? inOrder().findLast((stop) => stop.at < current.at);
    add(Math.round((current.at + (other?.at ?? 100)) / 2));
  };
  const drop = remover(
    "stop",
    `${field.id}:add`,
    () => (stops.splice(stops.indexOf(current), 1), commit(true)),
  );
  drop.disabled = stops.length === 1;
  bar.onclick = (event) => event.target === bar && add(Math.round((100 * event.offsetX) / bar.clientWidth));
  bar.append(...handles);
  select(current);
  const addButton = iconButton("add", "Add stop", { id: `${field.id}:add`, onclick: addBeside });
  return [h("div", { class: "stops" }, bar, addButton, drop), details];
}
