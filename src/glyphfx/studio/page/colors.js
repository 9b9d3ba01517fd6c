// Reading colours, and the control for one.

import { h } from "./dom.js";
import { filled, store } from "./store.js";

const probe = new OffscreenCanvas(1, 1).getContext("2d");
const BARE_HEX = /^(?=([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$)/i;
export const STOP = /^(.*?)(?: +([+-]?[\d.]+)%)?$/s; // a colour, and perhaps its place in percent

/** A file may give a colour as its channels. */
const css = (color) => (Array.isArray(color) ? hex(color) : color);

/** Any CSS colour as [red, green, blue, alpha] in 0..255. */
export function channels(color) {
  probe.fillStyle = "black";
  const { fill = "white" } = store.settings;
  const current = typeof fill === "string" ? fill : "gray";
  probe.fillStyle = String(filled(css(color))).replaceAll(/currentcolor/gi, current);
  const read = probe.fillStyle;
  if (read.startsWith("#")) return [...read.match(/\w\w/g).map((pair) => parseInt(pair, 16)), 255];
  const [red, green, blue, alpha = 1] = read.match(/-?[\d.]+(e-?\d+)?/g).map(Number);
  const unit = read.startsWith("color(") ? 255 : 1; // as a mix or a relative colour comes back
  const levels = [red * unit, green * unit, blue * unit, alpha * 255];
  return levels.map((level) => Math.round(Math.min(Math.max(level, 0), 255)));
}

export const hex = (values) =>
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
  box.onchange = () => change(showColor(box.value.trim().replace(BARE_HEX, "#") || value));
  showColor(css(value));
  return h("span", { class: "color" }, swatch, box, alpha, "%");
}

/** Stops as { color, at, placed }, in percent. As in CSS, those with no place share the gaps evenly. */
export function readStops(stops) {
  const written = (stop) => {
    if (!Array.isArray(stop) || stop.length > 2) return css(stop);
    const [color, at] = typeof stop[0] === "number" ? stop.toReversed() : stop;
    return `${css(color)} ${100 * at}%`;
  };
  const read = stops.map((stop) => written(stop).trim().match(STOP));
  const places = read.map((match) => match[2] && Number(match[2]));
  places[0] ??= 0;
  places[places.length - 1] ??= 100;
  for (let i = 1; i < places.length; i++) {
    const next = places.findIndex((at, j) => j >= i && at !== undefined);
    places[i] = Math.max(places[i - 1], places[i - 1] + (places[next] - places[i - 1]) / (next - i + 1));
  }
  return read.map((match, i) => ({ color: match[1], at: places[i], placed: Boolean(match[2]) }));
}

/** A paint as a CSS background, for swatches. */
export function swatchOf(paint) {
  if (typeof paint === "string" || Array.isArray(paint))
    return `linear-gradient(${hex(channels(paint))} 0 0)`;
  const stops = readStops(paint.stops ?? [paint.topleft ?? "gray", paint.bottomright ?? "silver"]);
  const colors = [stops[0], ...stops].map(({ color, at }) => `${hex(channels(color))} ${at}%`);
  return `linear-gradient(90deg, ${colors})`;
}
