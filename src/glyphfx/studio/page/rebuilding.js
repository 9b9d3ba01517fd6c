// Building a panel of controls again, without disturbing the user who is at work in it.

import { $ } from "./dom.js";

let typedIn = null; // the box whose text is not yet committed
let pressed = false;
const waiting = new Map(); // by panel
let clicked = null;

export const isBeingTyped = (box) => box === typedIn;

/** Give `panel` the children that `build` makes. The focus, the scroll and half-typed text stay. */
export function rebuild(panel, build, then, atOnce = false) {
  // A control that is replaced between press and release would never get its click.
  if (pressed && !atOnce) return void waiting.set(panel, () => rebuild(panel, build, then));
  waiting.delete(panel);
  const [focused, scrolled] = [document.activeElement, panel.scrollTop];
  const isHalfTyped = focused === typedIn && panel.contains(focused) && focused.type.startsWith("text");
  const menus = [...panel.querySelectorAll("details[open] > summary")].map(({ id }) => id);
  if (isHalfTyped) focused.onchange = null; // its removal may count as leaving it
  panel.replaceChildren(...build());
  for (const id of menus) $(id)?.parentElement.toggleAttribute("open", true);
  panel.scrollTop = scrolled;
  const again = !focused.isConnected && focused.id && $(focused.id);
  if (again) again.focus({ preventScroll: true });
  if (again && isHalfTyped) retype(again, focused);
  then();
}

/** As typing would, since a box commits only what was typed in it. */
function retype(box, { value, selectionStart, selectionEnd }) {
  box.select();
  document.execCommand(value ? "insertText" : "delete", false, value);
  box.setSelectionRange(selectionStart, selectionEnd);
}

function release() {
  pressed = false;
  if (waiting.size) setTimeout(() => [...waiting.values()].forEach((build) => build()));
}

/** The second click of a double click would land on whatever took the first one's place. */
function onClick(event) {
  if (event.detail > 1 && clicked && !clicked.isConnected) {
    event.preventDefault();
    event.stopPropagation();
  } else clicked = event.target.closest("button");
}

const onPress = ({ button, target }) => (pressed = button === 0 && !target.closest("select"));
addEventListener("pointerdown", onPress, true);
for (const type of ["pointerup", "pointercancel", "dragstart"]) addEventListener(type, release, true);
addEventListener("click", onClick, true);
addEventListener("input", (event) => (typedIn = event.target), true);
addEventListener("change", () => (typedIn = null), true);
