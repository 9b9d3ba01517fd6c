// The text box, its faults and the palette of tags.

import { catalog } from "./api.js";
import { $, h, toolbar } from "./dom.js";
import { announce, effects, store } from "./store.js";

export const TAG = /<[^<>\n]+>|\{[^{}<>\n]+\}/g;
export const KINDS = { running: "Motion", appear: "Entrance", hide: "Exit" };
const SAMPLE = "You found the\n<wave><size=140%>Moon Blade</size></wave>";
const box = $("markup");

/** The box's own text is invisible. This draws it again behind, with tags tinted and faults underlined. */
function paint(faults = []) {
  const text = box.value;
  const tags = [...text.matchAll(TAG)].map((match) => [match.index, match.index + match[0].length]);
  const kinds = new Array(text.length).fill("");
  for (const [start, stop] of tags) kinds.fill("tag", start, stop);
  for (const [start, stop] of faults) kinds.fill("fault", start, stop);
  const cuts = [...new Set([0, text.length, ...tags.flat(), ...faults.flat()])].sort((a, b) => a - b);
  const spans = document.createDocumentFragment();
  cuts
    .slice(1)
    .forEach((stop, i) => spans.append(h("span", { class: kinds[cuts[i]] }, text.slice(cuts[i], stop))));
  $("marks").replaceChildren(spans, "\n");
  $("marks").scrollTop = box.scrollTop;
}

/** Show the engine's report on `markup`, which the user may have changed since. */
export function showReport({ faults, picture, values }, markup = "") {
  const points = faults.length ? [...markup] : []; // the engine counts code points, and the box UTF-16 units
  const place = (fault) => [fault.start, fault.stop].map((at) => points.slice(0, at).join("").length);
  if (markup === box.value) paint(faults.filter((fault) => fault.line).map(place));
  const item = (fault) => {
    const onclick = () => (box.focus(), box.setSelectionRange(...place(fault)));
    const link = fault.line && h("button", { onclick }, `Line ${fault.line}, column ${fault.column}`);
    return h("li", { class: picture ? "warning" : "error" }, link, fault.message);
  };
  $("faults").replaceChildren(...faults.map(item));
  if (values) showValues(Object.keys(values));
}

/** A box for each `<var>`, which a game would fill. */
function showValues(names) {
  const { values } = store.sample;
  if ($("values").dataset.names === JSON.stringify(names)) return;
  $("values").dataset.names = JSON.stringify(names);
  const field = (name) => {
    const oninput = (event) => ((values[name] = event.target.value), announce(false));
    return h(
      "label",
      {},
      name,
      h("input", { value: Object.hasOwn(values, name) ? values[name] : name, oninput }),
    );
  };
  $("values").replaceChildren(...names.map(field));
}

/** Put a tag around the selection, as typing would, so that the box's own undo takes it back. */
function insert({ open, close }) {
  const { selectionStart: start, selectionEnd: stop } = box;
  box.focus();
  if (!close) box.setSelectionRange(start, start);
  document.execCommand("insertText", false, close ? open + box.value.slice(start, stop) + close : open);
  box.setSelectionRange(start + open.length, (close ? stop : start) + open.length);
}

function buildPalette() {
  const ofKind = (kind) => () => effects().filter((effect) => effect.kind === kind);
  const groups = {
    ...Object.fromEntries(Object.entries(KINDS).map(([kind, title]) => [title, ofKind(kind)])),
    Format: () => catalog.tags.filter((tag) => tag.close),
    Insert: () => catalog.tags.filter((tag) => !tag.close),
  };
  const chip = (tag) => {
    const title = `${tag.open} ${tag.doc ?? ""}`;
    return h("button", { class: "chip", title, onclick: () => insert(tag) }, tag.name);
  };
  for (const [title, tags] of Object.entries(groups)) {
    const onchange = () => toolbar($("tags"), tags().map(chip));
    $("kinds").append(h("label", {}, h("input", { type: "radio", name: "kind", onchange }), title));
  }
  $("kinds").querySelector("input").click();
}

export function startMarkup() {
  box.value = store.sample.markup = sessionStorage.getItem("markup") ?? SAMPLE;
  box.oninput = () => {
    store.sample.markup = box.value;
    announce(false);
    paint();
  };
  box.onscroll = () => ($("marks").scrollTop = box.scrollTop);
  addEventListener("pagehide", () => sessionStorage.setItem("markup", box.value));
  $("width").oninput = () => {
    store.sample.width = $("width").valueAsNumber || null;
    announce(false);
  };
  paint();
  buildPalette();
}
