// Look-ups in the exported Farkle rules.

import { formatCount, formatNumber } from "./format.js";

/** @import { FarkleData, Move, PlayerState } from "./types.d.ts" */

/** @type {Move} */
export const FARKLE_MOVE = {
  id: "farkle",
  description: "farkle",
  kind: "farkle",
  keep: "",
  points: 0,
  diceLeft: 0,
};

/**
 * @param {string} keep empty for a bank that is entered without dice
 * @param {"roll" | "bank" | "bust"} kind
 * @param {number} points the turn total after the keep
 * @param {number} diceLeft
 * @returns {Move}
 */
export function createFarkleMove(keep, kind, points, diceLeft) {
  let action = "bust";
  if (kind === "roll") action = `roll ${formatCount(diceLeft, "die", "dice")}`;
  if (kind === "bank") action = `bank ${formatNumber(points)}`;
  const id = keep ? `${keep} ${kind}` : `bank ${points}`;
  const description = keep ? `keep ${keep}, ${action}` : action;
  return { id, description, kind, keep, points, diceLeft };
}

/**
 * Return the largest turn total that does not bust. It is finite only with an exact finish.
 * @param {FarkleData} data @param {PlayerState} player
 */
export const getMaximumBank = (data, player) =>
  data.hasExactFinish ? data.target - player.score : Infinity;

/**
 * Return the smallest turn total that `player` may bank. An exact finish overrides the minimum.
 * @param {FarkleData} data @param {PlayerState} player
 */
export function getMinimumBank(data, player) {
  const { minimumBank } = data.modes[player.stateCode];
  const roundedMinimum = Math.ceil(minimumBank / data.scoreUnit) * data.scoreUnit;
  return Math.min(roundedMinimum, getMaximumBank(data, player));
}

/**
 * Return the highest score of a single roll.
 * @param {FarkleData} data
 */
export function getMaximumRollScore(data) {
  const keeps = Object.values(data.keepsByRoll).flat();
  return keeps.reduce((maximum, [, points]) => Math.max(maximum, points), 0);
}

/** @param {PlayerState[]} players */
export const getLeadingScore = (players) => Math.max(...players.map((player) => player.score));

/**
 * Return the index of `player` in `expectedTurns`, and on either axis of `winLogOdds`.
 * @param {FarkleData} data @param {Pick<PlayerState, "stateCode" | "score">} player
 */
export const getStateIndex = (data, { stateCode, score }) =>
  data.modes[stateCode].firstStateIndex + (score - data.minimumScore) / data.scoreUnit;
