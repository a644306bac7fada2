// Dialogs that ask for confirmation before a game starts.

import { closeDialog, openDialog } from "./dialog.js";
import { createElement, createTextButton } from "./dom.js";
import { renderLogButton, renderUnreadableSaveButton } from "./downloads.js";

/** @import { Match } from "./match.js" */

/** @param {Match} match the game that would be replaced @param {() => void} onConfirm */
export function confirmNewGame(match, onConfirm) {
  const warning = "The new game will replace this one. To keep this one, download its log first.";
  openDialog(
    "Start a new game?",
    createElement("p", {}, warning),
    renderLogButton(match),
    createTextButton("Yes, a new game", onConfirm, ".danger"),
  );
}

/** @param {string} unreadableSave @param {() => void} onConfirm */
export function confirmReplaceSave(unreadableSave, onConfirm) {
  openDialog(
    "Start a new game?",
    createElement("p", {}, "It will replace the saved game that this page cannot read."),
    renderUnreadableSaveButton(unreadableSave),
    createTextButton("Start anyway", onConfirm, ".danger"),
  );
}

/** @param {string[]} warnings @param {() => void} onConfirm */
export function confirmSetupWarnings(warnings, onConfirm) {
  openDialog(
    "Is that right?",
    warnings.map((warning) => createElement("p", {}, warning)),
    createTextButton("No, change it", closeDialog, ".primary"),
    createTextButton("Yes, it is right", onConfirm),
  );
}
