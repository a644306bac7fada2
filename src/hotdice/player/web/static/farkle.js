// The game model of Farkle, driven by the exported rules. farkle/moves.py is the reference.

import {
  createFarkleMove,
  FARKLE_MOVE,
  getMaximumBank,
  getMaximumRollScore,
  getMinimumBank,
} from "./farkle-rules.js";
import { solveFarkleTurn } from "./farkle-solver.js";
import { estimateWinProbabilities } from "./farkle-win-probability.js";
import { formatNumber } from "./format.js";

/** @import { FarkleData, Game, Tables } from "./types.d.ts" */

const MAX_STARTING_SCORE = 1e9;

/** @param {FarkleData} data @param {Tables} tables @returns {Game} */
export function createFarkleGame(data, tables) {
  const { modes, target, scoreUnit, minimumScore, hasExactFinish } = data;
  const hasOffBoardMode = modes.some((mode) => !mode.isOnBoard);

  /** @type {Game["finishTurn"]} */
  function finishTurn(player, move, goal) {
    if (move.kind === "bank") return { ...player, score: player.score + move.points, stateCode: 0 };
    const { farklePenalty, modeAfterFarkle } = modes[player.stateCode];
    const lowerBound = goal.id === "turn" ? -Infinity : minimumScore;
    const score = Math.max(player.score - farklePenalty, lowerBound);
    return { ...player, score, stateCode: modeAfterFarkle };
  }

  /**
   * The keeps are in descending order of points. For each keep, banking precedes rolling.
   * @type {Game["listLegalMoves"]}
   */
  function listLegalMoves({ players, currentPlayer, turn }) {
    const player = players[currentPlayer];
    const moves = data.keepsByRoll[turn.dice].flatMap(([keep, keepPoints, diceLeft]) => {
      const points = turn.turnPoints + keepPoints;
      if (points > getMaximumBank(data, player)) {
        return [createFarkleMove(keep, "bust", points, diceLeft)];
      }
      const rollMove = createFarkleMove(keep, "roll", points, diceLeft);
      const canBank = data.canBank[diceLeft - 1] && points >= getMinimumBank(data, player);
      return canBank ? [createFarkleMove(keep, "bank", points, diceLeft), rollMove] : [rollMove];
    });
    return moves.length > 0 ? moves : [FARKLE_MOVE];
  }

  return {
    data,
    initialTurn: { dice: "", keptDice: "", diceLeft: data.diceCount, turnPoints: 0, rollCount: 0 },
    finishTurn,
    listLegalMoves,
    findLegalMove: (state, moveId) => listLegalMoves(state).find((move) => move.id === moveId),
    estimateWinProbabilities: (players) => estimateWinProbabilities(data, tables, players),

    continueTurn(turn, move) {
      return { ...turn, dice: "", diceLeft: move.diceLeft, turnPoints: move.points };
    },

    parsePlayer(start) {
      const score = Number(start.score || 0);
      const maximumScore = hasExactFinish ? target : MAX_STARTING_SCORE;
      const isInRange = score >= minimumScore && score <= maximumScore;
      if (!isInRange || score % scoreUnit !== 0) {
        const upperLimit = hasExactFinish ? `to ${formatNumber(maximumScore)}` : "up";
        const range = `from ${formatNumber(minimumScore)} ${upperLimit}`;
        throw new RangeError(`a score is a multiple of ${formatNumber(scoreUnit)}, ${range}`);
      }
      const isOnBoard = score > 0 || Boolean(start.onBoard) || !hasOffBoardMode;
      const farkleCount = Number(start.farkles || 0);
      const stateCode = modes.findIndex(
        (mode) => mode.farkleCount === farkleCount && mode.isOnBoard === isOnBoard,
      );
      if (stateCode < 0) throw new RangeError("nobody has that many farkles in a row");
      return { score, stateCode, upperTotal: 0, boxScores: {} };
    },

    listStartWarnings(players, names) {
      const openingMinimum = Math.max(...modes.map((mode) => mode.minimumBank));
      const hasPenalty = modes.some((mode) => mode.farklePenalty > 0);
      return players.flatMap(({ score }, playerIndex) => {
        const prefix = `${names[playerIndex]} has ${formatNumber(score)}`;
        if (score > 0 && score < openingMinimum && !hasPenalty) {
          return [`${prefix}, but a first bank needs ${formatNumber(openingMinimum)}.`];
        }
        if (score >= target + getMaximumRollScore(data)) {
          return [`${prefix}, but the game ends at ${formatNumber(target)}.`];
        }
        return [];
      });
    },

    getLogKeywords({ score, stateCode }) {
      const { farkleCount, isOnBoard } = modes[stateCode];
      // Keywords at their default are omitted. A positive score implies `on_board`.
      const isOnBoardExplicit = hasOffBoardMode && isOnBoard && score <= 0;
      return {
        ...(score !== 0 && { score }),
        ...(farkleCount > 0 && { farkles: farkleCount }),
        ...(isOnBoardExplicit && { on_board: true }),
      };
    },

    findNextPlayer(players, startIndex) {
      // With a last round, the game ends when play returns to a player who has reached the target.
      const isOver = data.hasLastTurn
        ? players[startIndex].score >= target
        : players.some((player) => player.score >= target);
      return isOver ? -1 : startIndex;
    },

    findWinners({ players, currentPlayer }) {
      // After a last round, `currentPlayer` reached the target first. The earlier bank wins a tie.
      let winner = currentPlayer;
      for (let offset = 1; offset < players.length; offset++) {
        const playerIndex = (currentPlayer + offset) % players.length;
        if (players[playerIndex].score > players[winner].score) winner = playerIndex;
      }
      return [winner];
    },

    findScoreOnlyMove({ players, currentPlayer, turn }, moveId) {
      // Legal even if six dice always score, because the turn may have continued with fewer dice.
      if (moveId === FARKLE_MOVE.id) return FARKLE_MOVE;
      const player = players[currentPlayer];
      const points = Number(/^bank (\d{1,7})$/.exec(moveId)?.[1]);
      const isLegalBank =
        turn.rollCount === 0 &&
        points % scoreUnit === 0 &&
        points >= getMinimumBank(data, player) &&
        points <= getMaximumBank(data, player);
      return isLegalBank ? createFarkleMove("", "bank", points, 0) : undefined;
    },

    explainIllegalMove({ players, currentPlayer }, moveId) {
      if (moveId.endsWith("bust")) return "it does not pass the target now";
      const minimumBank = getMinimumBank(data, players[currentPlayer]);
      const maximumBank = getMaximumBank(data, players[currentPlayer]);
      if (maximumBank < minimumBank + scoreUnit) {
        return `the bank must be exactly ${formatNumber(maximumBank)}`;
      }
      const upperLimit = hasExactFinish ? `, and at most ${formatNumber(maximumBank)}` : "";
      return `a bank needs at least ${formatNumber(minimumBank)}${upperLimit}`;
    },

    solveTurn({ players, currentPlayer }, goal) {
      const player = players[currentPlayer];
      const playerAfterFarkle = finishTurn(player, FARKLE_MOVE, goal);
      const opponents = [...players.slice(currentPlayer + 1), ...players.slice(0, currentPlayer)];
      return solveFarkleTurn(data, tables, goal, { player, playerAfterFarkle, opponents });
    },
  };
}
