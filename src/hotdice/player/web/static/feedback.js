// Feedback on the last step, for the screen and for screen readers.

import { renderDice, renderMoveDescription, renderName } from "./components.js";
import { openDialog } from "./dialog.js";
import { createButton, createElement } from "./dom.js";
import {
  formatCount,
  formatDice,
  formatLossWithUnit,
  formatSpokenMove,
  joinParts,
} from "./format.js";
import { renderRanking } from "./move-buttons.js";

/** @import { App } from "./app.js" */
/** @import { Match } from "./match.js" */
/** @import { GameView, Move } from "./types.d.ts" */
/**
 * @typedef {{ playerName: string, text: string, farkleDice: string }} TurnResult
 * @typedef {{ stepIndex: number, betterMove?: Move, lossText: string }} MoveReview
 */

/**
 * Return the result of the turn that the last step ended, if it ended one.
 * @param {Match} match @param {GameView} view
 * @returns {TurnResult | undefined}
 */
function getLastTurnResult({ moves, states, state, displayNames }, view) {
  const move = moves.at(-1);
  if (!move || move.kind === "roll") return undefined;
  const { players, currentPlayer: playerIndex, turn } = states[states.length - 2];
  return {
    playerName: displayNames[playerIndex],
    text: view.formatTurnResult(move, players[playerIndex], state.players[playerIndex]),
    farkleDice: move.kind === "farkle" ? turn.dice : "",
  };
}

/**
 * In a practice game, review the last decision, if it is in the same turn as the last step.
 * @param {Match} match
 * @returns {MoveReview | undefined}
 */
function reviewLastMove(match) {
  const { moves, states, saved, goal } = match;
  if (!saved.practice) return undefined;
  const stepIndex = moves.findLastIndex((move) => move && move.kind !== "farkle");
  if (stepIndex < 0) return undefined;
  const isSameTurn = states[stepIndex].players === states[states.length - 2].players;
  const isEvaluated =
    saved.steps[stepIndex].value !== undefined && saved.steps[stepIndex - 1]?.best;
  if (!isSameTurn || !isEvaluated) return undefined;
  const loss = match.getLoss(stepIndex);
  const betterMove = loss > 0 ? match.findBestMove(stepIndex) : undefined;
  return { stepIndex, betterMove, lossText: formatLossWithUnit(goal, loss) };
}

/**
 * Return the instruction that follows the current player's name.
 * @param {Match} match
 */
export function formatPrompt({ state: { turn }, saved }) {
  if (turn.dice) return "your move";
  if (saved.practice) return "your turn";
  const adjective = turn.keptDice ? "new " : "";
  return `tap in ${formatCount(turn.diceLeft, `${adjective}die`, `${adjective}dice`)}`;
}

/** @param {Match} match @param {GameView} view */
function formatSpokenFeedback(match, view) {
  const sentences = [];
  const review = reviewLastMove(match);
  if (review?.betterMove) {
    const betterMove = formatSpokenMove(review.betterMove);
    sentences.push(`That gave up ${review.lossText}. Best was: ${betterMove}.`);
  } else if (review) {
    sentences.push("That was best.");
  }
  const result = getLastTurnResult(match, view);
  if (result?.farkleDice) sentences.push(`Rolled ${formatDice(result.farkleDice)}.`);
  if (result) sentences.push(`${result.playerName} ${result.text}`);
  return sentences.join(" ");
}

/**
 * Return the text of the live region after an edit.
 * @param {Match} match @param {GameView} view
 * @param {string} editMessage if not empty, it replaces the feedback on the last step
 */
export function formatAnnouncement(match, view, editMessage = "") {
  const { turn, currentPlayer, isOver } = match.state;
  const playerName = match.getPlayerName(currentPlayer);
  return joinParts([
    editMessage || formatSpokenFeedback(match, view),
    turn.dice && `Rolled ${formatDice(turn.dice)}.`,
    isOver
      ? "The game is over."
      : `${playerName}, ${formatPrompt(match)}. ${view.formatTurnStatus(match)}`,
  ]);
}

/**
 * Show the ranking of the moves that were legal at `stepIndex`.
 * @param {Match} match @param {number} stepIndex
 */
function showComparisonDialog(match, stepIndex) {
  const state = match.states[stepIndex];
  const playedMove = renderMoveDescription(/** @type {Move} */ (match.moves[stepIndex]));
  const dice = renderDice(state.turn.dice);
  const summary = createElement("p", {}, "With ", dice, " you chose: ", playedMove, ".");
  openDialog("Your last move", summary, renderRanking(match, match.getRankedMoves(state)));
}

/** @param {Match} match @param {MoveReview} review */
function renderMoveReview(match, { stepIndex, betterMove, lossText }) {
  const content = betterMove
    ? ["That gave up ", lossText, ". Best was: ", renderMoveDescription(betterMove), "."]
    : "★ That was the best move.";
  return createButton(
    ".move-review",
    () => showComparisonDialog(match, stepIndex),
    { "data-best": !betterMove },
    createElement("span", {}, content),
    createElement("u", {}, "Compare"),
  );
}

/** @param {TurnResult} result */
function renderTurnResult({ playerName, text, farkleDice }) {
  const dice = farkleDice && [renderDice(farkleDice), " "];
  return createElement("p", {}, dice, renderName(playerName), ` ${text}`);
}

/** @param {Match} match @param {App} app */
export function renderFeedback(match, app) {
  if (app.editMessage) {
    return createElement("div.feedback", {}, createElement("p.edit-message", {}, app.editMessage));
  }
  const review = reviewLastMove(match);
  const result = getLastTurnResult(match, app.view);
  return createElement(
    "div.feedback",
    {},
    review && renderMoveReview(match, review),
    result && renderTurnResult(result),
  );
}
