// Render moves as buttons. A ranked move shows its loss; an unranked move shows no advice.

import { renderMoveLabel, renderNote } from "./components.js";
import { createButton, createElement } from "./dom.js";
import {
  capitalizeText,
  formatLoss,
  formatLossWithUnit,
  formatSpokenMove,
  formatValue,
  joinParts,
} from "./format.js";

/** @import { App } from "./app.js" */
/** @import { Match } from "./match.js" */
/** @import { Goal, Move, RankedMove } from "./types.d.ts" */

const LOSS_UNIT_LABELS = {
  chance: "chance of winning",
  points: "points, on average",
  turns: "turns, on average",
};

/** @param {Move} move @returns {move is RankedMove} */
const isRanked = (move) => "loss" in move;

/** @param {Move} move */
const isBestMove = (move) => isRanked(move) && move.loss === 0;

/**
 * Return the legal moves: ranked, except in a practice game.
 * @param {Match} match
 * @returns {Move[]}
 */
export const listDisplayedMoves = (match) =>
  match.saved.practice ? match.game.listLegalMoves(match.state) : match.getRankedMoves();

/**
 * Render the note that explains the effect of entering a score without dice.
 * @param {Match} match
 */
export function renderScoreOnlyNote({ state }) {
  const warning = state.turn.rollCount > 0 && "This replaces the dice entered in this turn.";
  return renderNote(joinParts([warning, "A turn without dice counts as luck."]));
}

/** @param {Goal} goal @param {RankedMove} move */
const describeLoss = (goal, { loss }) =>
  loss > 0 ? `gives up ${formatLossWithUnit(goal, loss)}` : "best";

/**
 * Render the loss in short form, such as "−1.25", "<0.01" or "★ best".
 * @param {Match} match @param {Move} move
 */
export function renderLossLabel({ goal }, move) {
  if (!isRanked(move)) return null;
  const text = move.loss > 0 ? `−${formatLoss(goal, move.loss)}`.replace("−under ", "<") : "★ best";
  return createElement("span.move-note", {}, text);
}

/** @param {Match} match @param {Move} move */
export function getMoveAttributes({ goal }, move) {
  const name = capitalizeText(formatSpokenMove(move));
  return {
    "data-move": move.id,
    "data-best": isBestMove(move),
    "aria-label": isRanked(move) ? `${name}: ${describeLoss(goal, move)}` : name,
  };
}

/** @param {Match} match @param {RankedMove} move */
function describeActionValue({ goal, state, isApproximate }, { actionValue }) {
  const value = formatValue(goal, actionValue, 1);
  if (goal.unit === "chance") return `${isApproximate ? "about " : ""}${value} to win`;
  if (goal.unit === "turns") return `${value} turns to finish, with this one`;
  if (goal.id === "turn") return `${value} points this turn, on average`;
  const expectedFinalScore = state.players[state.currentPlayer].score + actionValue;
  return `final score ${formatValue(goal, expectedFinalScore, 1)}, on average`;
}

/** @param {Match} match @param {RankedMove} move */
const formatPrimaryCaption = (match, move) =>
  isBestMove(move)
    ? `★ Best: ${describeActionValue(match, move)}`
    : capitalizeText(describeLoss(match.goal, move));

/**
 * Render the large button. If `move` is ranked, the button takes the focus, so that Enter plays it.
 * @param {Match} match @param {App} app @param {Move} move
 */
export function renderPrimaryMove(match, app, move) {
  const attributes = {
    id: "primary-move",
    "data-move": move.id,
    "data-best": isBestMove(move),
    "data-default-focus": isRanked(move),
  };
  return createButton(
    ".primary",
    () => app.playStep(move.id),
    attributes,
    createElement("span.move-label", {}, renderMoveLabel(move)),
    isRanked(move) && createElement("small", {}, formatPrimaryCaption(match, move)),
  );
}

/**
 * Render `move` as a list item.
 * @param {Match} match @param {Move} move
 * @param {App} [app] without it, the item is not interactive
 */
export function renderMoveRow(match, move, app) {
  const content = [
    createElement("span.move-label", {}, renderMoveLabel(move)),
    renderLossLabel(match, move),
  ];
  if (!app) return createElement("li.move-row", { "data-best": isBestMove(move) }, content);
  const attributes = getMoveAttributes(match, move);
  const button = createButton(".move-row", () => app.playStep(move.id), attributes, content);
  return createElement("li", {}, button);
}

/**
 * @param {Match} match @param {RankedMove[]} moves
 * @param {App} [app] without it, the list is not interactive
 */
export function renderRanking(match, moves, app) {
  const unitLabel = LOSS_UNIT_LABELS[match.goal.unit];
  const rows = moves.map((move) => renderMoveRow(match, move, app));
  return [
    renderNote(`What each move gives up against the best, in ${unitLabel}.`),
    createElement("ol.moves", {}, rows),
  ];
}
