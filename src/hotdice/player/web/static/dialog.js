// The page's one modal dialog.

import { createElement, createTextButton } from "./dom.js";
import { markScreenChanged } from "./double-tap.js";

/** @import { Child } from "./types.d.ts" */

export const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));

dialog.addEventListener("click", (event) => {
  const isBackdropClick = event.target === dialog;
  if (isBackdropClick) closeDialog();
});

export function closeDialog() {
  markScreenChanged();
  dialog.close();
}

/**
 * Open the dialog, or replace its content if it is open.
 * @param {string} title @param {Child[]} content
 */
export function openDialog(title, ...content) {
  const heading = createElement("h2", { id: "dialog-title", tabindex: -1 }, title);
  const body = createElement(
    "div.scroll-area.stack",
    { tabindex: 0, role: "group", "aria-label": title },
    content,
  );
  const closeButton = createTextButton("Close", closeDialog);
  dialog.replaceChildren(createElement("div.dialog-panel", {}, heading, body, closeButton));
  if (!dialog.open) dialog.showModal();
  markScreenChanged();
  /** @type {HTMLElement} */ (dialog.querySelector("[autofocus]") ?? heading).focus();
}
