// Render the whole page from the application state, and manage the focus.

import { renderName } from "./components.js";
import { renderCorrectionBanner, showScoresDialog } from "./correction-view.js";
import { createButton, createElement, createTextButton, patchElement } from "./dom.js";
import { markScreenChanged } from "./double-tap.js";
import { renderLogButton } from "./downloads.js";
import { renderFeedback } from "./feedback.js";
import { showMenu } from "./menu.js";
import { renderNotices } from "./notices.js";
import { renderPlayScreen } from "./play-screen.js";
import { renderSetupScreen } from "./setup-screen.js";
import { renderSummaryScreen } from "./summary-screen.js";
import { canRedo, canUndo, getErasableDice } from "./undo.js";

/** @import { App } from "./app.js" */
/** @import { Match } from "./match.js" */

const appElement = /** @type {Element} */ (document.getElementById("app"));
const liveRegion = /** @type {Element} */ (document.getElementById("live-region"));

/** @param {Match} match */
function formatSubtitle({ saved, goal, isApproximate }) {
  const prefix = saved.practice ? "Practice. " : "";
  const suffix = isApproximate ? " (approximate advice)" : "";
  return `${prefix}Goal: ${goal.name.toLowerCase()}${suffix}`;
}

/** @param {App} app */
function renderHeader({ game: { data }, displayedMatch }) {
  const subtitle = displayedMatch ? formatSubtitle(displayedMatch) : data.rulesSummary;
  const details = createElement(
    "div",
    {},
    createElement("p", {}, "Rules: ", renderName(data.rulesName)),
    createElement("p", {}, subtitle),
  );
  return createElement("header", {}, createElement("h1", {}, data.title), details);
}

/** @param {Match} match @param {App} app */
function renderToolbar(match, app) {
  /** @param {string} id @param {boolean} isEnabled */
  const getRepeatableAttributes = (id, isEnabled) => ({
    id,
    "data-repeatable": true,
    "aria-disabled": `${!isEnabled}`,
  });
  const undoAttributes = getRepeatableAttributes("undo", canUndo(match.saved));
  const redoAttributes = getRepeatableAttributes("redo", canRedo(match.saved));
  return createElement(
    "div.button-row",
    {},
    createButton("", () => app.undo("undo"), undoAttributes, "Undo"),
    createButton("", () => app.redo("redo"), redoAttributes, "Redo"),
    createTextButton("Scores", () => showScoresDialog(match, app)),
    createTextButton("Menu", () => showMenu(match, app)),
  );
}

/** @param {Match} match @param {App} app */
function renderMatchScreen(match, app) {
  const toolbar = renderToolbar(match, app);
  if (!match.state.isOver) return renderPlayScreen(match, app, toolbar);
  const buttons = createElement(
    "div.button-row",
    {},
    getErasableDice(match) && createTextButton("Erase", () => app.eraseDie()),
    renderLogButton(match),
    createTextButton("New game", () => app.promptNewGame(), ".primary"),
  );
  return renderSummaryScreen(match, [renderFeedback(match, app), buttons, toolbar]);
}

/** @param {App} app */
export function renderPage(app) {
  const { draft, displayedMatch: match } = app;
  const notices = createElement(
    "div.notices",
    { role: "alert" },
    renderNotices(app),
    match && renderCorrectionBanner(match, () => app.cancelCorrection()),
  );
  const screen = draft ? renderSetupScreen(draft, app) : match && renderMatchScreen(match, app);
  const content = [renderHeader(app), notices, createElement("main", {}, screen)];
  patchElement(appElement, createElement("div", { id: "app", "data-ready": true }, content));
}

/**
 * Move the focus after a change of screen, and reset the board's scroll position.
 * @param {string} focusId an element id. "prompt" prefers the element with `data-default-focus`
 */
export function moveFocus(focusId) {
  markScreenChanged();
  const defaultTarget = focusId === "prompt" && appElement.querySelector("[data-default-focus]");
  const target =
    defaultTarget || document.getElementById(focusId) || document.getElementById("prompt");
  if (target instanceof HTMLElement) target.focus();

  // If the board overflows, show its end while a box can be chosen, and else the scores at its top.
  const board = appElement.querySelector(".board");
  if (board && focusId !== "primary-move") {
    board.scrollTop = board.querySelector("[data-scroll-to-end]") ? board.scrollHeight : 0;
  }
}

/**
 * Make screen readers speak `text`.
 * @param {string} text
 */
export function setAnnouncement(text) {
  liveRegion.textContent = text;
}
