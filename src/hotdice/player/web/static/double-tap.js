// Suppress accidental double taps. If the first tap changes the screen, the second would activate
// whichever control has appeared at that position.

const DOUBLE_TAP_INTERVAL_MS = 400;
const DOUBLE_TAP_RADIUS_PX = 40;

/** The last accepted tap, and whether the screen has changed since. */
let lastTap = { timeStamp: -Infinity, x: 0, y: 0, repeatableId: "", hasScreenChanged: false };

/** Call this after showing a new screen, and after opening or closing the dialog. */
export function markScreenChanged() {
  lastTap.hasScreenChanged = true;
}

/**
 * Return the id of the target button if it accepts rapid repeats, as Undo does, and else "".
 * @param {MouseEvent} event
 */
const getRepeatableId = ({ target }) =>
  (target instanceof Element && target.closest("[data-repeatable]")?.id) || "";

/** @param {MouseEvent} event */
function isAccidentalTap(event) {
  const elapsedMs = event.timeStamp - lastTap.timeStamp;
  // `detail` is the click count, and 0 for a keyboard. A touch screen may report 1 for every tap.
  const hasTouchScreen = matchMedia("(any-pointer: coarse)").matches;
  const isSecondTouch = hasTouchScreen && event.detail === 1 && elapsedMs < DOUBLE_TAP_INTERVAL_MS;
  // A mouse's click count keeps rising during a series of clicks, so it needs a timeout too.
  const isSecondClick = event.detail > 1 && elapsedMs < 2 * DOUBLE_TAP_INTERVAL_MS;
  const isNearby = Math.hypot(event.x - lastTap.x, event.y - lastTap.y) < DOUBLE_TAP_RADIUS_PX;
  const isIntendedRepeat =
    lastTap.repeatableId !== "" && lastTap.repeatableId === getRepeatableId(event);
  return (
    lastTap.hasScreenChanged && (isSecondTouch || isSecondClick) && isNearby && !isIntendedRepeat
  );
}

/** @param {MouseEvent} event */
function filterTap(event) {
  if (isAccidentalTap(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click") {
    const { timeStamp, x, y } = event;
    lastTap = { timeStamp, x, y, repeatableId: getRepeatableId(event), hasScreenChanged: false };
  }
}

export function installDoubleTapFilter() {
  // An input takes the focus, and a <select> opens, on mousedown.
  addEventListener("mousedown", filterTap, { capture: true });
  addEventListener("click", filterTap, { capture: true });
}
