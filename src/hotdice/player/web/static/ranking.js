// Rank moves by action value. No order depends on floating-point rounding error.

import { getGoalSign } from "./goals.js";

/** @import { Game, GameState, Goal, RankedMove, TurnSolution } from "./types.d.ts" */

/** A bound on the solvers' rounding error, relative to the magnitude of the values. */
export const RELATIVE_TOLERANCE = 1e-12;

/**
 * Return `items` in ascending order of key, with tied items in their original order. A group of
 * ties starts at the smallest remaining key, and includes every key within `tolerance` of it.
 * @template Item
 * @param {Item[]} items @param {(item: Item) => number} getKey @param {number} tolerance
 */
export function sortWithTolerance(items, getKey, tolerance) {
  const records = items.map((item, index) => ({ item, index, key: getKey(item) }));
  records.sort((a, b) => a.key - b.key);
  let groupKey = -Infinity;
  for (const record of records) {
    if (record.key - groupKey > tolerance) groupKey = record.key;
    record.key = groupKey;
  }
  records.sort((a, b) => a.key - b.key || a.index - b.index);
  return records.map((record) => record.item);
}

/**
 * Return the regret of `actionValue` against `bestValue`, or 0 if the two are tied.
 * @param {Goal} goal @param {number} bestValue @param {number} actionValue
 */
export function computeLoss(goal, bestValue, actionValue) {
  const difference = Math.abs(bestValue - actionValue);
  const tolerance = goal.tieTolerance + RELATIVE_TOLERANCE * Math.abs(bestValue);
  return difference > tolerance ? difference : 0;
}

/**
 * Return the legal moves in ascending order of loss. Ties keep the order of `game.listLegalMoves`.
 * @param {Game} game @param {Goal} goal @param {GameState} state @param {TurnSolution} solution
 * @returns {RankedMove[]}
 */
export function rankMoves(game, goal, state, solution) {
  const moves = game.listLegalMoves(state);
  const actionValues = moves.map((move) => solution.getActionValue(move, state.turn));
  const bestValue = getGoalSign(goal) > 0 ? Math.max(...actionValues) : Math.min(...actionValues);
  const valuedMoves = moves.map((move, index) => {
    const actionValue = actionValues[index];
    return { ...move, actionValue, loss: computeLoss(goal, bestValue, actionValue) };
  });
  const tolerance = RELATIVE_TOLERANCE * Math.abs(bestValue);
  return sortWithTolerance(valuedMoves, (move) => move.loss, tolerance);
}
