// The settings that a field had as another kind, or before it was switched off, for when it goes back.

let stashed = []; // each is { id, kind, value }, the latest first

/** Put aside what the field holds as the kind `from`. Gives what it last held as `to`, if anything. */
export function exchange({ id, value }, from, to) {
  stashed.unshift({ id, kind: from, value });
  return stashed.find((each) => each.id === id && each.kind === to)?.value;
}

/** Follow the items of a list to their new places. `origins` has the old index of each. */
export function reorderStash(list, origins) {
  stashed = stashed.flatMap((each) => {
    if (!each.id.startsWith(`${list}.`)) return each;
    const [index, ...rest] = each.id.slice(list.length + 1).split(".");
    const place = origins.indexOf(Number(index));
    return place < 0 ? [] : { ...each, id: [list, place, ...rest].join(".") };
  });
}
