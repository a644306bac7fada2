// Solve one Farkle turn for a goal. A goal enters only through the terminal values of the turn, as
// in farkle/goals.py.

import { createTurnTables, runBackwardInduction } from "./farkle-induction.js";
import { getLeadingScore, getMaximumBank, getMinimumBank, getStateIndex } from "./farkle-rules.js";
import { combinePairwiseOdds, computeSurvivalProbabilities } from "./farkle-win-probability.js";
import { getGoalSign } from "./goals.js";

/** @import { BankValueFunction } from "./farkle-induction.js" */
/** @import { FarkleData, Goal, PlayerState, Tables, Task, TurnSolution } from "./types.d.ts" */

/**
 * The value of ending the turn in a given state. It is maximized, so a number of turns is negated.
 * @typedef {(nextState: Pick<PlayerState, "stateCode" | "score">) => number} TerminalValueFunction
 */

/**
 * Return `opponent` with no consecutive farkles, and on the board only with a positive score.
 * @param {FarkleData} data @param {PlayerState} opponent
 */
function resetMode({ modes }, opponent) {
  const offBoardMode = modes.findIndex((mode) => !mode.isOnBoard);
  const isOffBoard = opponent.score <= 0 && offBoardMode >= 0;
  return { ...opponent, stateCode: isOffBoard ? offBoardMode : 0 };
}

/**
 * Return the terminal values of the goal "win", which are win probabilities.
 * @param {FarkleData} data @param {Tables} tables @param {PlayerState[]} actualOpponents
 * @returns {Task<TerminalValueFunction>}
 */
function* buildWinValues(data, tables, actualOpponents) {
  const { target, scoreUnit } = data;
  // Like the library, the approximation for several opponents ignores their consecutive farkles.
  const opponents =
    actualOpponents.length > 1
      ? actualOpponents.map((opponent) => resetMode(data, opponent))
      : actualOpponents;
  const finisherIndex = opponents.findIndex((opponent) => opponent.score >= target);
  const isLastRound = finisherIndex >= 0;
  const challengers = isLastRound ? opponents.slice(0, finisherIndex) : opponents;
  const survival = data.hasLastTurn
    ? yield* computeSurvivalProbabilities(data, tables, challengers)
    : [1];
  const leadingScore = getLeadingScore(opponents);
  const opponentStateIndices = opponents.map((opponent) => getStateIndex(data, opponent));

  return (nextState) => {
    if (nextState.score >= target && nextState.score > leadingScore) {
      const margin = Math.floor((nextState.score - target) / scoreUnit);
      return survival[Math.min(margin, survival.length - 1)];
    }
    if (isLastRound) return 0;
    // After this turn, the player is last in the playing order.
    const stateIndices = [...opponentStateIndices, getStateIndex(data, nextState)];
    return combinePairwiseOdds(tables.winLogOdds, stateIndices)[opponents.length];
  };
}

/**
 * @param {FarkleData} data @param {Tables} tables @param {Goal} goal
 * @param {PlayerState} player @param {PlayerState[]} opponents
 * @returns {Task<TerminalValueFunction>}
 */
function* buildTerminalValues(data, tables, goal, player, opponents) {
  if (goal.id === "turn") return (nextState) => Math.max(nextState.score - player.score, 0);
  if (goal.id === "race") {
    return (nextState) => {
      const hasFinished = nextState.score >= data.target;
      const remainingTurns = hasFinished ? 0 : data.expectedTurns[getStateIndex(data, nextState)];
      return -(1 + remainingTurns);
    };
  }
  return yield* buildWinValues(data, tables, opponents);
}

/**
 * @param {FarkleData} data @param {Tables} tables @param {Goal} goal
 * @param {object} players
 * @param {PlayerState} players.player the player whose turn it is
 * @param {PlayerState} players.playerAfterFarkle
 * @param {PlayerState[]} players.opponents in playing order, starting with the next
 * @returns {Task<TurnSolution>}
 */
export function* solveFarkleTurn(data, tables, goal, { player, playerAfterFarkle, opponents }) {
  const { diceCount, scoreUnit, truncationDepth } = data;
  const getTerminalValue = yield* buildTerminalValues(data, tables, goal, player, opponents);
  const farkleValue = getTerminalValue(playerAfterFarkle);
  const minBankTotal = Math.ceil(getMinimumBank(data, player) / scoreUnit);
  const maximumBank = getMaximumBank(data, player);

  /** @type {BankValueFunction} */
  function getBankValue(turnTotal) {
    const points = turnTotal * scoreUnit;
    if (points > maximumBank) return farkleValue;
    return getTerminalValue({ stateCode: 0, score: player.score + points });
  }

  // The turn total is unbounded, so it is solved on demand in blocks of `blockSize` rows. Each
  // block is truncated `truncationDepth` rows above its end.
  const blockSize = Math.ceil(truncationDepth / 4);
  /** @type {Map<number, Float64Array>} */
  const rollValuesByBlockStart = new Map();

  /**
   * Return the roll values at [turn total - `blockStart`, dice left - 1].
   * @param {number} blockStart
   */
  function solveBlock(blockStart) {
    /** @type {BankValueFunction} */
    const getBlockBankValue = (row) =>
      blockStart + row >= minBankTotal ? getBankValue(blockStart + row) : farkleValue;
    const maxTotal = blockSize + truncationDepth;
    const turnTables = createTurnTables(data, maxTotal, getBlockBankValue);
    runBackwardInduction(data, turnTables, {
      maxTotal,
      minTotal: 0,
      minBankTotal: minBankTotal - blockStart,
      getBankValue: getBlockBankValue,
      farkleValue,
    });
    return turnTables.rollValues;
  }

  /** @param {number} turnTotal @param {number} diceLeft */
  function getRollValue(turnTotal, diceLeft) {
    const row = turnTotal % blockSize;
    const blockStart = turnTotal - row;
    const rollValues = rollValuesByBlockStart.get(blockStart) ?? solveBlock(blockStart);
    rollValuesByBlockStart.set(blockStart, rollValues);
    return rollValues[row * diceCount + diceLeft - 1];
  }

  const sign = getGoalSign(goal);
  return {
    stateValue: sign * getRollValue(0, diceCount),
    getActionValue({ kind, points, diceLeft }) {
      if (kind === "roll") return sign * getRollValue(points / scoreUnit, diceLeft);
      if (kind === "bank") return sign * getBankValue(points / scoreUnit);
      return sign * farkleValue;
    },
  };
}
