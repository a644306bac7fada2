// Notices above the game: storage errors, conflicts between tabs, and updates.

import { createElement, createTextButton } from "./dom.js";
import { renderLogButton, renderUnreadableSaveButton } from "./downloads.js";
import { offlineStatus } from "./offline.js";
import { SAVE_VERSION } from "./saved-game.js";

/** @import { App } from "./app.js" */

const STORAGE_WARNING =
  "This browser's storage is blocked or full. You can play, but a reload loses what is not saved.";

/** The reload loses nothing, because the new version resumes the saved game. */
export const renderUpdateButton = () =>
  createTextButton("Update the page", () => location.reload());

/** @param {string} unreadableSave which may not be valid JSON */
function renderUnreadableSaveNotice(unreadableSave) {
  const version = Number(/"version":\s*(\d+)/.exec(unreadableSave)?.[1]);
  const reason = version > SAVE_VERSION ? "was saved by a newer page" : "is damaged";
  const text = `The saved game ${reason}, so this page has left it alone. `;
  return createElement("p", {}, text, renderUnreadableSaveButton(unreadableSave));
}

/** @param {App} app */
export function renderNotices(app) {
  const { storage, unreadableSave, overwrittenMatch, displayedMatch } = app;
  // During play, an update is offered only in the menu: a notice would shift the layout mid-tap.
  const isPlaying = displayedMatch && !displayedMatch.state.isOver;
  return [
    storage.hasWriteFailed && createElement("p", {}, STORAGE_WARNING),
    unreadableSave && renderUnreadableSaveNotice(unreadableSave),
    overwrittenMatch &&
      createElement(
        "p",
        {},
        "Another tab has replaced the game that was here. ",
        renderLogButton(overwrittenMatch),
        createTextButton("Dismiss", () => app.discardOverwrittenMatch()),
      ),
    offlineStatus.hasUpdate &&
      !isPlaying &&
      createElement("p", {}, "A newer version of this page is ready. ", renderUpdateButton()),
  ];
}
