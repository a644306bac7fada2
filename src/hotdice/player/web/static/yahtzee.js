// The game model of Yahtzee, driven by the exported rules. yahtzee/moves.py is the reference.

import { formatCount } from "./format.js";
import {
  applyEntry,
  createBoxMove,
  createKeepMove,
  getExtraBonus,
  listLegalEntries,
  listPossibleBoxMoves,
  parseBoxId,
  ROLLS_PER_TURN,
  YAHTZEE_DICE_COUNT,
} from "./yahtzee-rules.js";
import { solveYahtzeeTurn } from "./yahtzee-solver.js";

/** @import { Box, Game, PlayerState, Tables, YahtzeeData } from "./types.d.ts" */

/** @param {YahtzeeData} data @param {Tables} tables @returns {Game} */
export function createYahtzeeGame(data, tables) {
  const { boxes, diceSets } = data;
  const allOpenMask = 2 ** boxes.length - 1;
  const extraBonus = getExtraBonus(data);

  /**
   * The boxes come first, in scorecard order. The keeps follow, in descending order of size.
   * @type {Game["listLegalMoves"]}
   */
  function listLegalMoves({ players, currentPlayer, turn }) {
    const rollIndex = diceSets.indexOf(turn.dice);
    const entries = listLegalEntries(data, tables, players[currentPlayer].stateCode, rollIndex);
    // The first keep is all five dice, which is not a move.
    const keeps = turn.rollCount < ROLLS_PER_TURN ? data.keepsByRoll[rollIndex].slice(1) : [];
    return [...entries.map(createBoxMove), ...keeps.map((keep) => createKeepMove(diceSets[keep]))];
  }

  /** @param {PlayerState} player */
  const listFilledBoxes = (player) => boxes.filter(({ id }) => id in player.boxScores);

  /**
   * Return whether the score in `box` can have come with an extra bonus. Two scorecards are tried:
   * the one on which `box` was filled last, and the one on which only the Yahtzee box preceded it.
   * @param {PlayerState} player @param {Box} box
   */
  function canHaveEarnedExtraBonus(player, box) {
    const yahtzeeBit = 1 << boxes.findIndex(({ id }) => id === "yahtzee");
    const filledLastMask = player.stateCode | (1 << boxes.indexOf(box));
    const filledSecondMask = (player.stateCode | allOpenMask) & ~yahtzeeBit;
    const moveId = `${box.id} ${player.boxScores[box.id]} ${extraBonus}`;
    return [filledLastMask, filledSecondMask].some((mask) =>
      listPossibleBoxMoves(data, tables, mask).some((move) => move.id === moveId),
    );
  }

  /** @param {PlayerState} player @param {string} name */
  function listExtraBonusWarnings(player, name) {
    if (!player.boxScores.extra) return [];
    const bonusCount = player.boxScores.extra / extraBonus;
    const eligibleBoxes = listFilledBoxes(player).filter((box) =>
      canHaveEarnedExtraBonus(player, box),
    );
    if (eligibleBoxes.length >= bonusCount) return [];
    const bonuses = formatCount(bonusCount, "extra bonus", "extra bonuses");
    return [`${name} has ${bonuses}, but too few boxes whose score fits a further ${data.title}.`];
  }

  /**
   * `players[0]` is next, so the filled-box counts must be nondecreasing, and differ by at most 1.
   * @param {PlayerState[]} players @param {string[]} names
   */
  function listTurnOrderWarnings(players, names) {
    const counts = players.map((player) => listFilledBoxes(player).length);
    const isConsistent = counts.every(
      (count, index) => count >= (counts[index - 1] ?? 0) && count <= counts[0] + 1,
    );
    if (isConsistent) return [];
    const countList = counts.map((count, index) => `${names[index]} ${count}`).join(", ");
    return [
      `With ${names[0]} next, these numbers of filled boxes cannot come from taking turns: ` +
        `${countList}.`,
    ];
  }

  return {
    data,
    initialTurn: {
      dice: "",
      keptDice: "",
      diceLeft: YAHTZEE_DICE_COUNT,
      turnPoints: 0,
      rollCount: 0,
    },
    listLegalMoves,
    finishTurn: (player, move) => (move.entry ? applyEntry(data, player, move.entry) : player),

    continueTurn(turn, move) {
      return { ...turn, dice: "", keptDice: move.keep, diceLeft: move.diceLeft };
    },

    parsePlayer(start) {
      const extraTotal = Number(start.extra || 0);
      /** @type {PlayerState} */
      let player = {
        score: extraTotal,
        stateCode: allOpenMask,
        upperTotal: 0,
        boxScores: { extra: extraTotal },
      };
      const filledBoxes = boxes.filter(({ id }) => start[id]);
      for (const { id, name } of filledBoxes) {
        const entry = data.entries.find(
          ({ box, points }) => box === id && `${points}` === start[id],
        );
        if (!entry) throw new RangeError(`${name} cannot hold that score`);
        player = applyEntry(data, player, { ...entry, extraBonus: 0 });
      }
      const maximumExtraTotal = player.boxScores.yahtzee
        ? extraBonus * (filledBoxes.length - 1)
        : 0;
      const isExtraTotalValid = extraTotal >= 0 && extraTotal <= maximumExtraTotal;
      if (!isExtraTotalValid) {
        throw new RangeError(
          `each extra bonus needs a score in the ${data.title} box, and another box filled`,
        );
      }
      return player;
    },

    listStartWarnings: (players, names) => [
      ...players.flatMap((player, index) => listExtraBonusWarnings(player, names[index])),
      ...listTurnOrderWarnings(players, names),
    ],

    getLogKeywords(player) {
      const filled = listFilledBoxes(player).map(({ id }) => id);
      if (filled.length === 0) return {};
      const { score, upperTotal, boxScores } = player;
      return { score, filled, upper: upperTotal, yahtzee: boxScores.yahtzee ?? 0 };
    },

    findNextPlayer(players, startIndex) {
      const playingOrder = players.map((_, offset) => (startIndex + offset) % players.length);
      return playingOrder.find((index) => players[index].stateCode & allOpenMask) ?? -1;
    },

    findWinners({ players }) {
      const maximumScore = Math.max(...players.map((player) => player.score));
      return [...players.keys()].filter((index) => players[index].score === maximumScore);
    },

    findLegalMove(state, moveId) {
      // A box move is matched by its box alone, because a correction can change a joker's points.
      const boxId = parseBoxId(moveId);
      return listLegalMoves(state).find((move) => move.id === moveId || move.entry?.box === boxId);
    },

    findScoreOnlyMove({ players, currentPlayer, turn }, moveId) {
      if (turn.rollCount > 0) return undefined;
      const moves = listPossibleBoxMoves(data, tables, players[currentPlayer].stateCode);
      return moves.find((move) => move.id === moveId);
    },

    explainIllegalMove({ players, currentPlayer }, moveId) {
      const box = listFilledBoxes(players[currentPlayer]).find(
        ({ id }) => id === parseBoxId(moveId),
      );
      return box ? `${box.name} is already filled` : "the joker rule does not allow it now";
    },

    solveTurn: ({ players, currentPlayer }) =>
      solveYahtzeeTurn(data, tables, players[currentPlayer]),
  };
}
