// Merging edits made elsewhere, and the values that changed on both sides, until the user chooses.

import { askJson } from "./api.js";
import { $, h, notice } from "./dom.js";
import { difference, isTable, pick, same, setSettings, store, toJson, withChanges } from "./store.js";
import { spell } from "./toml.js";

let choice = null; // { mine, theirs }: the settings as each answer would leave them

const choiceOf = (mine, theirs) => (same(mine, theirs) ? null : { mine, theirs });

export const openChoice = () => choice;
export const reopenChoice = (kept) => (choice = kept);

/** The server is asked only about the settings that both sides changed. */
async function merge(before, mine, theirs, winner) {
  const [ours, others] = [difference(before, mine), difference(before, theirs)];
  const keys = Object.keys(others).filter((key) => key in ours);
  if (!keys.length) return withChanges(mine, others);
  const versions = { before: pick(before, keys), mine: pick(mine, keys), theirs: pick(theirs, keys) };
  const merged = await askJson("merge", { body: toJson({ ...versions, winner }) });
  return withChanges(mine, { ...others, ...pick(merged, keys) });
}

/** Bring the edits that the user has made since a conflict arose into both of its answers. */
async function updateChoice() {
  while (choice && choice.mine !== store.settings) {
    const [old, mine] = [choice, store.settings];
    const theirs = await merge(old.mine, mine, old.theirs, "theirs");
    if (choice === old) choice = choiceOf(mine, theirs);
  }
}

/** The page's settings, with what has changed in the file's. A value in conflict stays the page's. */
export async function withOutsideEdit(before, after) {
  for (;;) {
    await updateChoice();
    const [old, settings] = [choice, store.settings];
    const mine = await merge(before, settings, after, "mine");
    const theirs = await merge(before, old?.theirs ?? settings, after, "theirs");
    if (choice !== old || store.settings !== settings) continue; // the user has gone on meanwhile
    choice = choiceOf(mine, theirs);
    return mine;
  }
}

/** Where two values differ, as rows of a name and the two. Tables and lists of one shape are opened. */
function differences(name, mine, theirs) {
  if (same(mine, theirs)) return [];
  const both = [mine, theirs];
  const shape = (value) => (Array.isArray(value) ? value.map((item) => item.type) : value.type);
  const isShort = (value) => Array.isArray(value) && value.length <= 4 && value.every(Number.isFinite);
  const opens = both.every((value) => value && typeof value === "object") && !both.every(isShort);
  if (opens && same(shape(mine), shape(theirs))) {
    const part = (key) => (Array.isArray(mine) ? (mine[key].type ?? Number(key) + 1) : key);
    const inner = (key) => differences(`${name} › ${part(key)}`, mine[key], theirs[key]);
    return Object.keys({ ...mine, ...theirs }).flatMap(inner);
  }
  const only = (list, other) => list.filter((item) => !other.some((each) => same(each, item))).map(spell);
  const areLists = both.every((value) => Array.isArray(value) && value.every(isTable));
  const apart = areLists ? [only(mine, theirs), only(theirs, mine)] : [];
  if (apart.flat().length) {
    return [[name, ...apart.map((items, i) => [`${both[i].length} in all`, ...items].join("\n"))]];
  }
  return [[name, ...both.map((value) => (value == null ? "the default" : spell(value)))]];
}

async function settle(takeTheirs) {
  if (takeTheirs) await updateChoice();
  const settings = (takeTheirs && choice?.theirs) || store.settings;
  choice = null;
  setSettings(settings);
  $("save").focus();
}

/** It promises whether there are any. */
export async function showConflicts() {
  await updateChoice().catch(() => {}); // a studio that has stopped has its own notice
  if (!choice) return (notice("conflict", null), false);
  const keys = Object.keys(difference(choice.mine, choice.theirs));
  const rows = keys.flatMap((key) => differences(key, choice.mine[key], choice.theirs[key]));
  const line = (cell) => (texts) => h("tr", {}, ...texts.map((text) => h(cell, {}, text)));
  const table = h("table", {}, line("th")(["Setting", "Mine", "The file's"]), rows.map(line("td")));
  const message = `You changed ${keys.join(", ")}, and so did an edit to ${store.file.name} made elsewhere.`;
  const answers = { "Use the file's": () => settle(true), "Keep mine": () => settle(false) };
  notice("conflict", [message, table], answers);
  return true;
}
