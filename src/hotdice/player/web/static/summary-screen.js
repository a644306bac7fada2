// The screen of a finished game: the standings, and each player's luck, loss and largest mistakes.

import { renderDice, renderMoveDescription, renderName, renderNote } from "./components.js";
import { createElement, createTable } from "./dom.js";
import { formatCount, formatLoss, formatNumber, formatSignedValue, formatValue } from "./format.js";
import { getGoalSign } from "./goals.js";
import { reviewPlayer } from "./review.js";

/** @import { Match } from "./match.js" */
/** @import { Decision, PlayerReview } from "./review.js" */
/** @import { Child, PlayerState } from "./types.d.ts" */

const MAX_LISTED_MISTAKES = 5;
const UNIT_HEADERS = { chance: "Chance", points: "Points", turns: "Turns" };

/** @param {number} number */
const isNearInteger = (number) => Math.abs(number - Math.round(number)) < 1e-6;

/**
 * Return [label, value] rows, of which the last is the sum of the others.
 * @param {Match} match @param {number} playerIndex @param {PlayerReview} review
 */
function buildBreakdownRows(match, playerIndex, { initialValue, luck, loss }) {
  const { goal, state } = match;
  const sign = getGoalSign(goal);
  const qualifier = match.isApproximate ? "about " : "";
  const rows = [
    ["Expected with best play", qualifier + formatValue(goal, initialValue, 1)],
    ["Luck of the dice", formatSignedValue(goal, sign * luck, 1)],
    ["Lost by mistakes", formatSignedValue(goal, -sign * loss, 1)],
  ];
  const subtotal = initialValue + sign * (luck - loss);

  if (goal.id === "race") {
    const label = isNearInteger(subtotal) ? "Turns taken" : "Turns taken and still needed";
    return [...rows, [label, formatValue(goal, subtotal, 1)]];
  }
  if (goal.id === "win") {
    const hasWon = match.game.findWinners(state).includes(playerIndex);
    const finalValue = hasWon ? 1 : 0;
    rows.push(["The others' turns", formatSignedValue(goal, finalValue - subtotal, 1)]);
    return [...rows, [hasWon ? "Won" : "Did not win", formatValue(goal, finalValue, 0)]];
  }
  const finalScore = state.players[playerIndex].score;
  if (goal.id === "turn") {
    // The values of this goal exclude the starting score and the penalties.
    const startScore = match.states[0].players[playerIndex].score;
    const penalties = Math.round(finalScore - startScore - subtotal);
    if (startScore) rows.push(["Score before joining", formatSignedValue(goal, startScore, 0)]);
    if (penalties) rows.push(["Penalties", formatSignedValue(goal, penalties, 0)]);
  }
  return [...rows, ["Score", formatNumber(finalScore)]];
}

/** @param {Match} match @param {Decision} mistake */
function renderMistake(match, { stepIndex, turnNumber, loss }) {
  const { dice, turnPoints, rollCount } = match.states[stepIndex].turn;
  const playedMove = match.moves[stepIndex];
  const bestMove = match.findBestMove(stepIndex);
  const header = createElement(
    "p.mistake-header",
    {},
    createElement("span", {}, `Turn ${turnNumber}, roll ${rollCount}`),
    createElement("b", {}, `lost ${formatLoss(match.goal, loss)}`),
  );
  const turnPointsNote = turnPoints > 0 && ` holding ${formatNumber(turnPoints)}`;
  return createElement(
    "li",
    {},
    header,
    createElement("p", {}, renderDice(dice), turnPointsNote),
    playedMove && createElement("p", {}, "Played: ", renderMoveDescription(playedMove)),
    bestMove && createElement("p.best-move", {}, "Best: ", renderMoveDescription(bestMove)),
  );
}

/** @param {Match} match @param {PlayerReview} review */
function renderDecisionSummary(match, { decisions, mistakes }) {
  if (decisions.length === 0) return null;
  const optimalCount = decisions.length - mistakes.length;
  const text = `The best choice in ${optimalCount} of ${formatCount(decisions.length, "move")}.`;
  if (mistakes.length === 0) return createElement("p", {}, text);
  const largestMistakes = mistakes.slice(0, MAX_LISTED_MISTAKES);
  const items = largestMistakes.map((mistake) => renderMistake(match, mistake));
  return [
    createElement("p", {}, text, " The costliest mistakes:"),
    createElement("ol.mistakes", {}, items),
  ];
}

/** @param {Match} match @param {number} playerIndex */
function renderReviewBody(match, playerIndex) {
  const review = reviewPlayer(match, playerIndex);
  // A player without a turn still has a win probability, and those must sum to 1 over the players.
  if (review.turnCount === 0 && match.goal.id !== "win") return renderNote("No turn to judge.");
  const columnHeaders = ["Skill and luck", UNIT_HEADERS[match.goal.unit]];
  return [
    createTable(".breakdown", columnHeaders, buildBreakdownRows(match, playerIndex, review)),
    renderDecisionSummary(match, review),
  ];
}

/** @param {Match} match @param {number[]} standings */
function renderReviews(match, standings) {
  if (!match.isEvaluated) return renderNote("Judging the moves again…");
  const explanation =
    "Luck is how much better or worse than average the dice were. " +
    "A mistake loses the gap between the move played and the best one." +
    (match.goal.unit === "turns" ? " Fewer turns are better, so good luck has a minus sign." : "");
  const sections = standings.map((playerIndex) => {
    const score = createElement("b", {}, formatNumber(match.state.players[playerIndex].score));
    const heading = createElement("h3", {}, renderName(match.getPlayerName(playerIndex)), score);
    const body = renderReviewBody(match, playerIndex);
    return createElement("section.review", { "data-player-index": playerIndex }, heading, body);
  });
  return [renderNote(explanation), sections];
}

/**
 * Return the player indices: the winners, and then the others by descending score. Ties keep the
 * playing order.
 * @param {PlayerState[]} players @param {number[]} winners
 */
function computeStandings(players, winners) {
  const others = [...players.keys()].filter((playerIndex) => !winners.includes(playerIndex));
  return [...winners, ...others.sort((a, b) => players[b].score - players[a].score)];
}

/**
 * Players with equal scores share a rank, except that a winner outranks every other player.
 * @param {Match} match @param {number[]} standings @param {number[]} winners
 */
function renderFinalScores(match, standings, winners) {
  const { players } = match.state;
  const items = standings.map((playerIndex) => {
    const { score } = players[playerIndex];
    const playersAhead = standings.filter(
      (other) => players[other].score > score || winners.includes(other),
    );
    const rank = winners.includes(playerIndex) ? 1 : playersAhead.length + 1;
    return createElement(
      "li",
      {},
      createElement("span", {}, `${rank}.`),
      renderName(match.displayNames[playerIndex]),
      createElement("b", {}, formatNumber(score)),
    );
  });
  return createElement("ol.final-scores", { "aria-label": "Final scores" }, items);
}

/** @param {Match} match @param {number[]} winners */
function renderWinnerHeading(match, winners) {
  const { players } = match.state;
  const names = winners.map((playerIndex, index) => {
    const separator = index < winners.length - 1 ? ", " : " and ";
    return [index > 0 && separator, renderName(match.displayNames[playerIndex])];
  });
  let verb = winners.length > 1 ? "tie" : "wins";
  if (players.length === 1) verb = "finishes";
  const { score } = players[winners[0]];
  const isTieBroken = players.filter((player) => player.score === score).length > winners.length;
  const tieBreakNote = isTieBroken ? ", having got there first" : "";
  const text = ` ${verb} with ${formatNumber(score)}${tieBreakNote}`;
  return createElement("h2.winner", { id: "prompt", tabindex: -1 }, names, text);
}

/** @param {Match} match @param {Child} controls the content of the control panel */
export function renderSummaryScreen(match, controls) {
  const { players } = match.state;
  const winners = match.game.findWinners(match.state);
  const standings = computeStandings(players, winners);
  const result = createElement(
    "section.scroll-area.stack",
    { "aria-label": "The result", tabindex: 0 },
    renderWinnerHeading(match, winners),
    players.length > 1 && renderFinalScores(match, standings, winners),
    renderReviews(match, standings),
  );
  const panel = createElement("section.control-panel", { "aria-label": "What next" }, controls);
  return createElement("div.summary", { id: "summary" }, result, panel);
}
