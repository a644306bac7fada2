// Keyboard shortcuts. Enter and Escape need no code: they act on the focused button and the dialog.

import { dialog } from "./dialog.js";

/** @import { App } from "./app.js" */

/** @param {App} app @param {KeyboardEvent} event */
export function handleShortcut(app, event) {
  const match = app.displayedMatch;
  if (!match || dialog.open || event.altKey) return;
  const { state, saved } = match;
  const key = event.key.toLowerCase();

  if (event.ctrlKey || event.metaKey) {
    if (key === "y" || (key === "z" && event.shiftKey)) app.redo();
    else if (key === "z") app.undo();
    else return;
  } else if (/^[1-6]$/.test(key) && !state.isOver && !event.repeat) {
    if (state.turn.dice) app.view.handleDigitKey?.(match, app, key);
    else if (!saved.practice) app.enterDie(key);
  } else if (key === "backspace") {
    // Auto-repeat stops at the start of the partial roll.
    if (saved.typed || !event.repeat) app.eraseDie();
  } else {
    return;
  }
  event.preventDefault();
}
