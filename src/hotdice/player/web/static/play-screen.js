// The screen of a game in progress: the scores and the board above, and the control panel below.

import { renderDie, renderName } from "./components.js";
import { createButton, createElement } from "./dom.js";
import { formatPrompt, renderFeedback } from "./feedback.js";
import { capitalizeText, formatDice, formatNumber } from "./format.js";
import { getErasableDice } from "./undo.js";

/** @import { App } from "./app.js" */
/** @import { Match } from "./match.js" */
/** @import { Child, GameView } from "./types.d.ts" */

/** @param {Match} match @param {GameView} view */
function renderPlayerList({ state, displayNames }, view) {
  const items = state.players.map((player, playerIndex) =>
    createElement(
      "li",
      { "aria-current": playerIndex === state.currentPlayer && "true" },
      renderName(displayNames[playerIndex]),
      createElement("b", {}, formatNumber(player.score)),
      createElement("small", {}, view.formatPlayerStatus(player)),
    ),
  );
  return createElement("ol.players", { "aria-label": "Scores" }, items);
}

/** @param {Match} match @param {GameView} view */
function renderPromptRow(match, view) {
  const prompt = createElement(
    "h2",
    { id: "prompt", tabindex: -1 },
    renderName(match.displayNames[match.state.currentPlayer]),
    createElement("span", {}, `, ${formatPrompt(match)}`),
  );
  const status = createElement("p", {}, capitalizeText(view.formatTurnStatus(match)));
  return createElement("div.prompt-row", {}, prompt, status);
}

/**
 * Render the kept dice, the dice entered so far, and an empty slot for each remaining die.
 * @param {Match} match
 */
function renderPartialRoll({ state, saved }) {
  const { keptDice, diceLeft } = state.turn;
  const keptLabel = keptDice && `Kept ${formatDice(keptDice)}. `;
  const enteredLabel = `Entered: ${formatDice(saved.typed) || "nothing"}`;
  return createElement(
    "div.dice-tray",
    { role: "img", "aria-label": keptLabel + enteredLabel },
    [...keptDice].map((face) => renderDie(face, ".kept")),
    [...saved.typed.padEnd(diceLeft, "0")].map((face) => renderDie(face)),
  );
}

/**
 * Render the dice. Outside practice, the score-only buttons precede them and Erase follows them.
 * @param {Match} match @param {App} app
 */
function renderDiceRow(match, app) {
  const completeRoll = match.state.turn.dice && app.view.renderRoll(match, app);
  if (match.saved.practice) return completeRoll;
  const eraseAttributes = { id: "erase", "aria-disabled": `${!getErasableDice(match)}` };
  return createElement(
    "div.dice-row",
    {},
    app.view.renderScoreOnlyButtons(match, app),
    completeRoll || renderPartialRoll(match),
    createButton(".secondary", () => app.eraseDie(), eraseAttributes, "Erase"),
  );
}

/** @param {App} app */
function renderKeypad(app) {
  const keys = [..."123456"].map((face) => {
    const attributes = { "aria-label": face, "data-key": face };
    return createButton(".key", () => app.enterDie(face), attributes, renderDie(face));
  });
  const attributes = { role: "group", "aria-label": "The face of the next die" };
  return createElement("div.keypad", attributes, keys);
}

/** @param {number} diceCount @param {App} app */
function renderRollButton(diceCount, app) {
  const attributes = { id: "roll", "data-default-focus": true };
  return createButton(".primary", () => app.rollDice(), attributes, `Roll ${diceCount} dice`);
}

/**
 * Render the controls for the next step: a move if a roll is complete, and else a roll.
 * @param {Match} match @param {App} app
 */
function renderStepControls(match, app) {
  const { dice, diceLeft } = match.state.turn;
  if (dice) {
    return createElement("div.stack", { id: "move-controls" }, app.view.renderMoves(match, app));
  }
  const controls = match.saved.practice ? renderRollButton(diceLeft, app) : renderKeypad(app);
  return createElement("div.stack", { id: "roll-controls" }, controls);
}

/** @param {Match} match @param {App} app @param {Child} [toolbar] */
export function renderPlayScreen(match, app, toolbar) {
  const board = createElement(
    "section.scroll-area.board",
    { "aria-label": "The game so far", tabindex: 0 },
    renderPlayerList(match, app.view),
    app.view.renderBoard(match, app),
  );
  const controlPanel = createElement(
    "section.control-panel",
    { "aria-label": "This turn" },
    renderFeedback(match, app),
    renderPromptRow(match, app.view),
    renderDiceRow(match, app),
    renderStepControls(match, app),
    toolbar,
  );
  return createElement("div.play", { id: "play" }, board, controlPanel);
}
