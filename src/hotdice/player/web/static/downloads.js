// Buttons that download a file.

import { createTextButton } from "./dom.js";
import { formatLog } from "./log.js";

/** @import { Match } from "./match.js" */

const OBJECT_URL_LIFETIME_MS = 60_000;

/** @param {string} fileName @param {string} text */
function downloadText(fileName, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), OBJECT_URL_LIFETIME_MS);
}

/** @param {Match} match */
function downloadLog(match) {
  const localDate = new Date().toLocaleDateString("sv"); // The Swedish format is YYYY-MM-DD.
  downloadText(`${match.game.data.title.toLowerCase()}-${localDate}.txt`, formatLog(match));
}

/** @param {Match} match */
export const renderLogButton = (match) =>
  createTextButton("Download the log", () => downloadLog(match));

/** @param {string} unreadableSave */
export const renderUnreadableSaveButton = (unreadableSave) =>
  createTextButton("Download the saved game", () =>
    downloadText("hotdice-saved.txt", unreadableSave),
  );
