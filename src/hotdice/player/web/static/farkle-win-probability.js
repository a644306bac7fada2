// Win probabilities between turns of Farkle, as in farkle/opponents.py.

import { createTurnTables, runBackwardInduction } from "./farkle-induction.js";
import { getLeadingScore, getStateIndex } from "./farkle-rules.js";

/** @import { BankValueFunction } from "./farkle-induction.js" */
/** @import { FarkleData, PlayerState, Tables, Task } from "./types.d.ts" */

// A last turn is approximated by the policy that only maximizes the probability of passing the
// leader, if that changes a probability by at most this. The true error is under a tenth of it.
const LAST_TURN_ERROR_BOUND = 3e-4;

/**
 * Return the maximum probability of banking at least `turnTotal` score units in one turn.
 * @param {Tables} tables @param {number} turnTotal
 */
const getReachProbability = (tables, turnTotal) =>
  Math.exp(tables.reachLogProbabilities[turnTotal] ?? -Infinity);

/**
 * Return the probability that no challenger passes the leader in the last round, at [the leader's
 * margin above the target, in score units]. Each challenger maximizes their own win probability,
 * so the challengers are solved by backward induction, from the last to the first.
 * @param {FarkleData} data @param {Tables} tables
 * @param {PlayerState[]} challengers the players who still have a last turn, in playing order
 * @returns {Task<Float64Array>}
 */
export function* computeSurvivalProbabilities(data, tables, challengers) {
  const { target, scoreUnit, truncationDepth, diceCount } = data;
  let survival = new Float64Array(truncationDepth).fill(1);
  for (const challenger of challengers.toReversed()) {
    const laterSurvival = survival;
    const distanceToTarget = Math.ceil((target - challenger.score) / scoreUnit);
    const minBankTotal = Math.ceil(data.modes[challenger.stateCode].minimumBank / scoreUnit);
    /**
     * A challenger who takes the lead wins by surviving the later challengers.
     * @type {BankValueFunction}
     */
    const getBankValue = (turnTotal) =>
      laterSurvival[Math.min(turnTotal - distanceToTarget, truncationDepth - 1)];

    // The rows in which the challenger is ahead do not depend on the margin: solve them once.
    const maxTotal = Math.max(distanceToTarget + 1, minBankTotal, truncationDepth);
    const turnTables = createTurnTables(data, maxTotal, getBankValue);
    runBackwardInduction(data, turnTables, {
      maxTotal,
      minTotal: distanceToTarget + 1,
      minBankTotal,
      getBankValue,
      farkleValue: 0,
    });

    survival = new Float64Array(truncationDepth);
    for (let margin = 0; margin < truncationDepth; margin++) {
      const tyingTotal = distanceToTarget + margin;
      let passProbability = getReachProbability(tables, Math.max(tyingTotal + 1, minBankTotal));
      const errorBound = passProbability * (1 - laterSurvival[margin]);
      if (errorBound > LAST_TURN_ERROR_BOUND) {
        yield;
        // Solve the rows in which the challenger is not ahead, and so must roll.
        runBackwardInduction(data, turnTables, {
          maxTotal: tyingTotal,
          minTotal: 0,
          minBankTotal: Infinity,
          getBankValue,
          farkleValue: 0,
        });
        passProbability = turnTables.bankProbabilities[diceCount - 1];
      }
      survival[margin] = laterSurvival[margin] * (1 - passProbability);
    }
    yield;
  }
  return survival;
}

/**
 * Return each player's win probability before the last round. The odds against a player are
 * approximated by the sum of the odds against them in each two-player game. This is exact for two.
 * @param {Float64Array} winLogOdds @param {number[]} stateIndices in playing order
 */
export function combinePairwiseOdds(winLogOdds, stateIndices) {
  const stateCount = Math.sqrt(winLogOdds.length);
  const oddsAgainst = stateIndices.map(() => 0);
  for (let later = 1; later < stateIndices.length; later++) {
    for (let earlier = 0; earlier < later; earlier++) {
      const odds = Math.exp(winLogOdds[stateIndices[earlier] * stateCount + stateIndices[later]]);
      oddsAgainst[earlier] += 1 / odds;
      oddsAgainst[later] += odds;
    }
  }
  const weights = oddsAgainst.map((odds) => 1 / (1 + odds));
  const totalWeight = weights.reduce((total, weight) => total + weight);
  return weights.map((weight) => weight / totalWeight);
}

/**
 * Estimate each player's win probability without solving a turn, with `players[0]` to move.
 * @param {FarkleData} data @param {Tables} tables @param {PlayerState[]} players
 */
export function estimateWinProbabilities(data, tables, players) {
  const finisherIndex = players.findIndex((player) => player.score >= data.target);
  if (finisherIndex < 0) {
    const stateIndices = players.map((player) => getStateIndex(data, player));
    return combinePairwiseOdds(tables.winLogOdds, stateIndices);
  }

  // In the last round, the first challenger to pass the leader is assumed to win.
  const leadingScore = getLeadingScore(players);
  const probabilities = players.map(() => 0);
  let survivalProbability = 1;
  for (let index = 0; index < finisherIndex; index++) {
    const passingTotal = (leadingScore - players[index].score) / data.scoreUnit + 1;
    probabilities[index] = survivalProbability * getReachProbability(tables, passingTotal);
    survivalProbability -= probabilities[index];
  }
  const leaderIndex = players.findIndex((player) => player.score === leadingScore);
  probabilities[leaderIndex] = survivalProbability;
  return probabilities;
}
