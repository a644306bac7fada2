// Backward induction over one Yahtzee turn, as in yahtzee/turn.py. With r rolls remaining:
//
//     rollValue(roll, 0) = max over legal entries of (reward + stateValue(next scorecard))
//     keepValue(keep, r) = expectation of rollValue(keep + rerolled dice, r - 1)
//     rollValue(roll, r) = max over the keeps of the roll of keepValue(keep, r)

import { applyEntry, FACE_COUNT, listLegalEntries, ROLLS_PER_TURN } from "./yahtzee-rules.js";

/** @import { Entry, PlayerState, Tables, Task, TurnSolution, YahtzeeData } from "./types.d.ts" */

/**
 * Return the expected remaining score of `player` under the optimal policy, between turns.
 * @param {YahtzeeData} data @param {Tables} tables @param {PlayerState} player
 */
function getStateValue(data, tables, { stateCode: mask, upperTotal }) {
  const upperBoxCount = data.boxes.filter((box) => box.isUpper).length;
  const upperMask = mask % 2 ** upperBoxCount;
  const cappedTotal = Math.min(upperTotal, data.upperThreshold);
  const column = tables.valueColumns[upperMask * (data.upperThreshold + 1) + cappedTotal];
  const row = mask >> upperBoxCount;
  return tables.stateValues[row * data.valueColumnCount + column];
}

/**
 * The expectation step: return the value of keeping each dice set and rolling the other dice.
 * The value of a set is the mean over the six sets with one more die, which precede it.
 * @param {YahtzeeData} data @param {number[]} rollValues at [roll]
 */
function computeKeepValues({ diceSets, diceSetSuccessors }, rollValues) {
  const keepValues = new Float64Array(diceSets.length);
  keepValues.set(rollValues);
  for (let index = 0; index < diceSetSuccessors.length; index++) {
    const keepIndex = rollValues.length + Math.floor(index / FACE_COUNT);
    keepValues[keepIndex] += keepValues[diceSetSuccessors[index]] / FACE_COUNT;
  }
  return keepValues;
}

/**
 * The maximization step: return the value of each roll's best keep.
 * @param {YahtzeeData} data @param {Float64Array} keepValues at [dice set]
 */
const maximizeOverKeeps = ({ keepsByRoll }, keepValues) =>
  keepsByRoll.map((keeps) => keeps.reduce((best, keep) => Math.max(best, keepValues[keep]), 0));

/**
 * @param {YahtzeeData} data @param {Tables} tables @param {PlayerState} player
 * @returns {Task<TurnSolution>}
 */
export function* solveYahtzeeTurn(data, tables, player) {
  const entryValues = new Map(
    data.entries.map((entry) => {
      const nextState = applyEntry(data, player, entry);
      const reward = nextState.score - player.score;
      return [entry, reward + getStateValue(data, tables, nextState)];
    }),
  );
  /** @param {Entry} entry */
  const getEntryValue = (entry) => Number(entryValues.get(entry));

  let rollValues = data.keepsByRoll.map((_, rollIndex) => {
    const entries = listLegalEntries(data, tables, player.stateCode, rollIndex);
    return Math.max(...entries.map(getEntryValue));
  });
  yield;

  /**
   * At [rolls made so far][dice set].
   * @type {Float64Array[]}
   */
  const keepValues = new Array(ROLLS_PER_TURN);
  for (let rollCount = ROLLS_PER_TURN - 1; rollCount >= 0; rollCount--) {
    keepValues[rollCount] = computeKeepValues(data, rollValues);
    rollValues = maximizeOverKeeps(data, keepValues[rollCount]);
  }

  return {
    stateValue: keepValues[0][data.diceSets.indexOf("")],
    getActionValue: ({ entry, keep }, turn) =>
      entry ? getEntryValue(entry) : keepValues[turn.rollCount][data.diceSets.indexOf(keep)],
  };
}
