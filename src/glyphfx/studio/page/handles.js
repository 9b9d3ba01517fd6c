// Picking, moving, scaling and turning cues on the preview. The engine says where each one lies.

import { $, svg } from "./dom.js";
import { drag } from "./dragging.js";
import { setNow, valueNow } from "./keying.js";
import { askBoxes, isPlaying, play } from "./preview.js";
import { copyCue, frameSize, homeOf, moveCue, pickCue, picked, removeCue } from "./scene.js";
import { announce, filled } from "./store.js";

const [REACH, SNAP, KNOB_DISTANCE] = [5, 6, 22]; // pixels on the screen
const layer = $("handles");
let boxes = []; // back to front, each { cue, corners, pivot } in the frame's pixels
let placing = null; // the latest request for them

const pathOf = (key) => ["cues", picked(), key];
const zoom = () => $("picture").getBoundingClientRect().width / frameSize()[0];
const pickedBox = () => boxes.find(({ cue }) => cue === picked());
const minus = ([x, y], [u, v]) => [x - u, y - v];
const tidy = (number, digits) => Number(number.toFixed(digits));

function pointOf({ clientX, clientY }) {
  const { left, top } = $("picture").getBoundingClientRect();
  return [(clientX - left) / zoom(), (clientY - top) / zoom()];
}

/** A point is inside if it lies on the same side of every edge. */
function holds({ corners }, point) {
  const sides = corners.map((corner, i) => {
    const [[x, y], [u, v]] = [minus(corners[(i + 1) % 4], corner), minus(point, corner)];
    return Math.sign(x * v - y * u);
  });
  return sides.every((side) => side && side === sides[0]);
}

/** Take the engine's boxes, or with none ask for those at the playhead. */
export function placeHandles(given) {
  const request = Promise.resolve(given ?? (isPlaying() ? [] : askBoxes().catch(() => [])));
  (placing = request).then((found) => request === placing && ((boxes = found), showHandles()));
}

export function showHandles() {
  const box = !isPlaying() && pickedBox();
  if (!box) return layer.replaceChildren();
  const factor = zoom();
  const [pivot, ...corners] = [box.pivot, ...box.corners].map((point) => point.map((each) => each * factor));
  const top = [0, 1].map((axis) => (corners[0][axis] + corners[1][axis]) / 2);
  const up = minus(corners[0], corners[3]);
  const knob = top.map((each, axis) => each + (KNOB_DISTANCE * up[axis]) / (Math.hypot(...up) || 1));
  const square = ([x, y]) =>
    svg("rect", { class: "scale", x: x - REACH, y: y - REACH, width: 2 * REACH, height: 2 * REACH });
  layer.replaceChildren(
    svg("path", { d: `M${corners.join("L")}ZM${top}L${knob}M${pivot}m-4 0h8m-4-4v8` }),
    ...corners.map(square),
    svg("circle", { class: "turn", cx: knob[0], cy: knob[1], r: REACH + 1 }),
  );
}

// Each of these three reads the cue as it is, and gives a function that sets it relative to that.

/** A half that is written as a percentage stays one. */
function mover() {
  const [size, written] = [frameSize(), valueNow(pathOf("pos")) ?? homeOf(picked())];
  const isShare = written.map((half) => /%$/.test(filled(half)));
  const from = written.map((half, i) => (parseFloat(filled(half)) || 0) * (isShare[i] ? size[i] / 100 : 1));
  return (by, snap = 0) => {
    const half = (old, i) => {
      if (!by[i]) return old;
      const to = Math.abs(from[i] + by[i] - size[i] / 2) < snap ? size[i] / 2 : Math.round(from[i] + by[i]);
      return isShare[i] ? `${tidy((100 * to) / size[i], 3)}%` : to;
    };
    setNow(pathOf("pos"), written.map(half));
  };
}

function scaler() {
  const from = valueNow(pathOf("scale")) ?? 1;
  return (factor) => {
    const times = (each) => tidy(filled(each) * factor, 3);
    setNow(pathOf("scale"), Array.isArray(from) ? from.map(times) : times(from));
  };
}

function turner() {
  const from = Number(filled(valueNow(pathOf("angle")) ?? 0));
  return (by, step = 1) => setNow(pathOf("angle"), Math.round((from + by) / step) * step);
}

function dragHandle(press, isTurn) {
  const { pivot } = pickedBox();
  const arm = (event) => minus(pointOf(event), pivot);
  if (!isTurn) {
    const [scale, first] = [scaler(), Math.hypot(...arm(press))];
    return first * zoom() > REACH && drag(press, (dx, dy, event) => scale(Math.hypot(...arm(event)) / first));
  }
  const bearing = (event) => (Math.atan2(...arm(event).reverse()) * 180) / Math.PI;
  const turn = turner();
  let [last, total] = [bearing(press), 0];
  drag(press, (dx, dy, event) => {
    total += ((bearing(event) - last + 540) % 360) - 180; // so that it can go round and round
    last = bearing(event);
    turn(total, event.shiftKey ? 15 : 1);
  });
}

/** The picked cue keeps a drag, even from behind another. A click picks the one in front. */
async function onPress(press) {
  const isOnScrollbar = press.target === $("stage") && $("zoom").value;
  if (press.button || isOnScrollbar) return;
  $("stage").focus();
  if (press.target.matches(".scale, .turn")) return dragHandle(press, press.target.matches(".turn"));
  let [move, sofar] = [null, null];
  const point = pointOf(press);
  const released = drag(press, (dx, dy, { shiftKey, altKey }) => {
    const by = !shiftKey ? [dx, dy] : Math.abs(dx) > Math.abs(dy) ? [dx, 0] : [0, dy];
    sofar = [by.map((each) => each / zoom()), altKey ? 0 : SNAP / zoom()];
    move?.(...sofar);
  });
  play(false);
  const under = (await placing)?.filter((box) => holds(box, point)).map(({ cue }) => cue) ?? [];
  if (!under.includes(picked())) pickCue(under.at(-1) ?? null);
  if (picked() !== null) move = mover();
  if (sofar) move?.(...sofar); // the drag began before the engine's answer came
  await released;
  sofar ? announce(true) : pickCue(under.at(-1) ?? null);
}

function onKey(event) {
  if (picked() === null) return;
  const [index, step] = [picked(), event.shiftKey ? 10 : 1];
  const command = { d: () => copyCue(index) };
  const plain = {
    ArrowLeft: () => mover()([-step, 0]),
    ArrowRight: () => mover()([step, 0]),
    ArrowUp: () => mover()([0, -step]),
    ArrowDown: () => mover()([0, step]),
    "+": () => scaler()(1.05),
    "=": () => scaler()(1.05),
    "-": () => scaler()(1 / 1.05),
    r: () => turner()(5),
    R: () => turner()(-5),
    PageUp: () => moveCue(index, index + 1),
    PageDown: () => moveCue(index, index - 1),
    Delete: () => removeCue(index),
    Backspace: () => removeCue(index),
    Escape: () => pickCue(null),
  };
  const act = (event.ctrlKey || event.metaKey ? command : plain)[event.key];
  if (!act) return;
  event.preventDefault();
  play(false);
  act();
  announce(true);
}

export function startHandles() {
  $("stage").ariaLabel += " Arrows move the picked cue, plus and minus scale it, and R turns it.";
  $("stage").onpointerdown = onPress;
  $("stage").onkeydown = onKey;
  $("lanes").addEventListener("keydown", (event) => event.target.matches(".name") && onKey(event));
}
