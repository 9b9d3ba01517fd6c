// The inspector's small parts. Each takes a field: { id, label, value, usual, change(value, reshaped) }.
// An id is the same each time the inspector is built, which is how the focus survives that.

import { h, icon, iconButton, words } from "./dom.js";
import { numeric } from "./units.js";

const LABELS = {
  cps: "Speed",
  hide_cps: "Hide speed",
  by: "Reveal by",
  letter_spacing: "Spacing",
  valign: "Vertical",
  pos: "Position",
  rect: "Size",
  ellipse: "Size",
  hanging_indent: "Hanging",
  fps: "Frame rate",
  d: "Duration",
  w: "Ripple",
};

/** What a setting is called on the page. */
export const labelOf = (key) => LABELS[key] ?? words(key);

const opened = new Map(); // what the user has unfolded or folded, by id

export const row = ({ id, label, hint }, ...controls) =>
  h("div", { class: "row" }, h("label", { htmlFor: id, title: hint }, label), ...controls);

/** Rows that belong to the one above them. */
export const nested = (...rows) => h("div", { class: "nested" }, rows);

/** A part of a field, such as the x of an offset. */
export const subfield = (field, name, value, change, label = `${field.label} ${name}`) => ({
  id: `${field.id}.${name}`,
  path: field.path,
  label,
  value,
  change,
});

/** A slider and a box that follow each other. The box also takes what the slider cannot reach. */
export function slider(field, [min, max, step], { position = Number, slid = Number, typed = numeric } = {}) {
  const range = h("input", { type: "range", id: field.id, min, max, step, "aria-label": field.label });
  const box = h("input", { id: `${field.id}:text`, class: "number", "aria-label": `${field.label} value` });
  const fill = () => range.style.setProperty("--filled", `${(100 * (range.value - min)) / (max - min)}%`);
  Object.assign(box, { value: field.value ?? "", placeholder: "auto", autocomplete: "off" });
  range.value = position(field.value ?? min);
  fill();
  range.oninput = () => {
    field.change((box.value = slid(range.valueAsNumber)));
    fill();
  };
  box.onchange = () => {
    const value = box.value.trim() ? typed(box.value.trim().replace(",", ".")) : null;
    field.change(value);
    box.value = value ?? field.usual ?? "";
    const at = position(value ?? field.usual ?? min);
    if (!Number.isNaN(at)) range.value = at;
    fill();
  };
  return [range, box];
}

export const toggle = ({ id, value, change }) =>
  h("input", { type: "checkbox", id, checked: value, onchange: (event) => change(event.target.checked) });

export const textBox = ({ id, label, value, usual, change }, settings = {}) =>
  h("input", {
    id,
    "aria-label": label,
    value: value ?? "",
    spellcheck: false,
    onchange: ({ target }) => {
      const text = target.value.trim();
      target.value = text || (usual ?? "");
      change(text || null);
    },
    ...settings,
  });

/** For text whose spaces count. With `multiline`, so do its line breaks. */
export function verbatimBox({ id, label, value, usual, change }, multiline = false) {
  const text = [value ?? ""].flat().join("\n"); // a file may list the lines
  const onchange = ({ target }) => change((target.value ||= usual ?? text) || null);
  const rows = multiline ? Math.min(Math.max(text.split("\n").length, 2), 8) : undefined;
  const settings = { id, class: "verbatim", "aria-label": label, spellcheck: false, rows, onchange };
  return h(multiline ? "textarea" : "input", { ...settings, value: text });
}

/** A menu of `names`. A value that is not among them is shown too. */
export function choice({ id, label, value, change }, names, title = words) {
  const all = names.includes(value) || value == null ? names : [value, ...names];
  const options = all.map((name) => h("option", { value: name }, title(name)));
  return h(
    "select",
    { id, "aria-label": label, value, onchange: (event) => change(event.target.value) },
    options,
  );
}

/** A button that unfolds a button for each of `items`: { label, hint, add() }. */
export function adder(id, label, items) {
  const chip = (item) => {
    const onclick = () => (summary.focus(), (summary.parentElement.open = false), item.add());
    return h("button", { class: "chip", title: item.hint, onclick }, item.label);
  };
  const summary = h("summary", { id }, icon("add"), label);
  return h("details", { class: "adder" }, summary, h("div", {}, items.map(chip)));
}

/** A heading that folds `body` away. `extras` stand beside it. A `body` that is a function waits until it shows. */
export function fold(id, kind, title, body, { open = false, extras = [] } = {}) {
  const content = h("div", { class: "body" }, typeof body !== "function" && body);
  const button = h("button", { id, class: "title" }, icon("open"), title);
  const showAs = (isOpen) => {
    if (isOpen && typeof body === "function") content.append(...h("div", {}, (body = body())).children);
    [content.hidden, button.ariaExpanded] = [!isOpen, isOpen];
  };
  showAs(opened.get(id) ?? open);
  button.onclick = () => showAs(opened.set(id, content.hidden).get(id));
  return h("section", { class: kind }, h("div", { class: "head" }, button, extras), content);
}

export const unfold = (id, open = true) => opened.set(id, open);
export const isUnfolded = (id) => opened.get(id) ?? false;

/** A button that removes something. `next` is the id of what takes the focus then. */
export const remover = (label, next, onclick) =>
  iconButton("remove", `Remove ${label}`, {
    onclick: () => (document.getElementById(next)?.focus(), onclick()),
  });
