// Decompose a player's result into expectation, luck and loss, as `hotdice review` does.

import { getGoalSign } from "./goals.js";
import { listStepIndices, listTurns } from "./match.js";
import { RELATIVE_TOLERANCE, sortWithTolerance } from "./ranking.js";

/** @import { Match } from "./match.js" */
/** @typedef {{ stepIndex: number, turnNumber: number, loss: number }} Decision */

/**
 * The values are in the goal's unit.
 * @typedef {object} PlayerReview
 * @property {number} initialValue the expected result of optimal play, at the start of the game
 * @property {number} luck the sum of the changes in value that the rolls caused; positive is good
 * @property {number} loss the sum of the losses of the decisions
 * @property {Decision[]} decisions
 * @property {Decision[]} mistakes the decisions with a loss: largest first, and ties in game order
 * @property {number} turnCount
 */

/** @param {number[]} numbers */
const sumNumbers = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * Return the player's win probability at the start of the game. The first player's comes from the
 * solved first turn. The other players' estimates are scaled so that the probabilities sum to 1.
 * @param {Match} match @param {number} playerIndex
 */
function computeInitialWinProbability({ game, states, saved }, playerIndex) {
  const firstPlayerProbability = Number(saved.steps[0].from);
  if (playerIndex === 0) return firstPlayerProbability;
  const estimates = game.estimateWinProbabilities?.(states[0].players) ?? [];
  return ((1 - firstPlayerProbability) * estimates[playerIndex]) / sumNumbers(estimates.slice(1));
}

/**
 * @param {Match} match @param {number} playerIndex
 * @param {number[]} startValues the state value at the start of each of the player's turns
 */
function computeInitialValue(match, playerIndex, startValues) {
  const firstValue = startValues[0] ?? 0;
  switch (match.goal.id) {
    case "win":
      return computeInitialWinProbability(match, playerIndex);
    case "turn":
      return sumNumbers(startValues);
    case "average":
      return firstValue + match.states[0].players[playerIndex].score;
    default:
      return firstValue;
  }
}

/**
 * @param {Match} match every step must have its value @param {number} playerIndex
 * @returns {PlayerReview}
 */
export function reviewPlayer(match, playerIndex) {
  const { goal, saved } = match;
  const turns = listTurns(match).filter((turn) => turn.playerIndex === playerIndex);

  const decisions = turns.flatMap((turn) =>
    listStepIndices(turn)
      .filter((stepIndex) => match.isDecision(stepIndex))
      .map((stepIndex) => ({ stepIndex, turnNumber: turn.number, loss: match.getLoss(stepIndex) })),
  );
  const loss = sumNumbers(decisions.map((decision) => decision.loss));

  // Within a turn, the improvement in value is the luck minus the loss.
  const startValues = turns.map((turn) => Number(saved.steps[turn.firstStepIndex].from));
  const valueChanges = turns.map(
    (turn, index) => Number(saved.steps[turn.lastStepIndex].value) - startValues[index],
  );
  const luck = getGoalSign(goal) * sumNumbers(valueChanges) + loss;

  const mistakes = sortWithTolerance(
    decisions.filter((decision) => decision.loss > 0),
    (decision) => -decision.loss,
    RELATIVE_TOLERANCE * Math.max(0, ...startValues),
  );
  const initialValue = computeInitialValue(match, playerIndex, startValues);
  return { initialValue, luck, loss, decisions, mistakes, turnCount: turns.length };
}
