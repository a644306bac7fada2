// Look-ups in the exported Yahtzee rules.

/** @import { Entry, Move, PlayerState, Tables, YahtzeeData } from "./types.d.ts" */

export const YAHTZEE_DICE_COUNT = 5;
export const FACE_COUNT = 6;
export const ROLLS_PER_TURN = 3;

/** @param {Entry} entry @returns {Move} */
export function createBoxMove(entry) {
  const { box, points, extraBonus, description } = entry;
  const id = `${box} ${points} ${extraBonus}`;
  return { id, description, kind: "box", keep: "", points, diceLeft: 0, entry };
}

/** @param {string} keep @returns {Move} */
export const createKeepMove = (keep) => ({
  id: `keep ${keep || "none"}`,
  description: keep ? `keep ${keep}` : "reroll all five",
  kind: "roll",
  keep,
  points: 0,
  diceLeft: YAHTZEE_DICE_COUNT - keep.length,
});

/**
 * Return the box of a move id such as "full-house 25 0".
 * @param {string} moveId
 */
export const parseBoxId = (moveId) => moveId.split(" ")[0];

/**
 * Return the bonus for each further Yahtzee, or 0 if the rules have none.
 * @param {YahtzeeData} data
 */
export const getExtraBonus = (data) => Math.max(...data.entries.map((entry) => entry.extraBonus));

/**
 * Return the upper bonus that `player` has earned, or 0.
 * @param {YahtzeeData} data @param {PlayerState} player
 */
export const getUpperBonus = (data, player) =>
  player.upperTotal >= data.upperThreshold ? data.upperBonus : 0;

/**
 * Return the legal entries for a roll, in scorecard order.
 * @param {YahtzeeData} data @param {Tables} tables
 * @param {number} mask the scorecard mask @param {number} rollIndex an index into `diceSets`
 */
export function listLegalEntries(data, tables, mask, rollIndex) {
  const { boxes } = data;
  const rollCount = data.keepsByRoll.length;
  const dice = data.diceSets[rollIndex];
  const yahtzeeFace = dice[0] === dice[YAHTZEE_DICE_COUNT - 1] ? Number(dice[0]) : 0;
  const jokerCase = tables.jokerCases[mask * (FACE_COUNT + 1) + yahtzeeFace];
  return boxes.flatMap((_, boxIndex) => {
    const isOpen = mask & (1 << boxIndex);
    const row = jokerCase * boxes.length + boxIndex;
    const entryIndex = tables.entryIndices[row * rollCount + rollIndex];
    return isOpen && entryIndex >= 0 ? [data.entries[entryIndex]] : [];
  });
}

/**
 * Return the distinct box moves that are legal for at least one roll.
 * @param {YahtzeeData} data @param {Tables} tables @param {number} mask the scorecard mask
 */
export function listPossibleBoxMoves(data, tables, mask) {
  const entries = data.keepsByRoll.flatMap((_, rollIndex) =>
    listLegalEntries(data, tables, mask, rollIndex),
  );
  const moves = [...new Set(entries)].map(createBoxMove);
  return moves.filter((move, index) => moves.findIndex(({ id }) => id === move.id) === index);
}

/**
 * Return the state of `player` after `entry`, with any bonus added to the score.
 * @param {YahtzeeData} data @param {PlayerState} player @param {Entry} entry
 * @returns {PlayerState}
 */
export function applyEntry(data, player, { box, points, extraBonus, upperPoints, maskToggle }) {
  const upperTotal = player.upperTotal + upperPoints;
  const hasCrossedThreshold =
    player.upperTotal < data.upperThreshold && upperTotal >= data.upperThreshold;
  const upperBonus = hasCrossedThreshold ? data.upperBonus : 0;
  return {
    score: player.score + points + extraBonus + upperBonus,
    stateCode: player.stateCode ^ maskToggle,
    upperTotal,
    boxScores: { ...player.boxScores, [box]: points, extra: player.boxScores.extra + extraBonus },
  };
}
