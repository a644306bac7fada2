// Backward induction over one Farkle turn, as in farkle/turn.py.
//
// A state is a turn total t, in score units, and a number n of dice left. Its Bellman equations are
//
//     roll(t, n)  = P(farkle | n) * farkleValue
//                   + sum over scoring rolls of P(roll) * max over keeps of value(t + reward, n')
//     value(t, n) = max(roll(t, n), bankValue(t))
//
// Every keep increases t, so one pass in descending order of t solves them.

/** @import { FarkleData } from "./types.d.ts" */
/** @typedef {(turnTotal: number) => number} BankValueFunction */

/**
 * @typedef {object} TurnTables
 * @property {Float64Array} rollValues at [t, n - 1]: the action value of rolling
 * @property {Float64Array} stateValues at [t, n - 1]
 * @property {Float64Array} bankProbabilities at [t, n - 1]: that the optimal policy ends by banking
 * @property {Int32Array} bestNextStates a buffer, at [node of the keep tree]
 */

/**
 * Allocate the tables for turn totals up to `maxTotal`. The rows above it hold the boundary
 * condition, which is to bank.
 * @param {FarkleData} data @param {number} maxTotal @param {BankValueFunction} getBankValue
 * @returns {TurnTables}
 */
export function createTurnTables({ diceCount, keepTree }, maxTotal, getBankValue) {
  const size = (maxTotal + 2) * diceCount + Math.max(...keepTree.nextStateOffsets);
  const stateValues = new Float64Array(size);
  for (let state = (maxTotal + 1) * diceCount; state < size; state++) {
    stateValues[state] = getBankValue(Math.floor(state / diceCount));
  }
  return {
    rollValues: new Float64Array(size),
    stateValues,
    bankProbabilities: new Float64Array(size).fill(1),
    bestNextStates: new Int32Array(keepTree.nextStateOffsets.length),
  };
}

/**
 * Fill the rows of `turnTables` from `maxTotal` down to `minTotal`. The rows above must be filled.
 *
 * The comparisons compute maxima, and need no tolerance: a tie cannot change a value. The policy
 * shows only in `bankProbabilities`. There, equal values go to the ancestor's keep, and to banking.
 * @param {FarkleData} data @param {TurnTables} turnTables
 * @param {object} problem
 * @param {number} problem.maxTotal
 * @param {number} problem.minTotal
 * @param {number} problem.minBankTotal the smallest turn total that may be banked
 * @param {BankValueFunction} problem.getBankValue
 * @param {number} problem.farkleValue
 */
export function runBackwardInduction({ diceCount, keepTree, canBank }, turnTables, problem) {
  const { maxTotal, minTotal, minBankTotal, getBankValue, farkleValue } = problem;
  const { farkleProbabilities, nodeEnds, parents, probabilities, nextStateOffsets } = keepTree;
  const { rollValues, stateValues, bankProbabilities, bestNextStates } = turnTables;
  for (let total = maxTotal; total >= minTotal; total--) {
    const bankValue = total >= minBankTotal ? getBankValue(total) : -Infinity;
    const rowStart = total * diceCount;
    let node = 0;
    for (let diceIndex = 0; diceIndex < diceCount; diceIndex++) {
      // The expectation, over the rolls of diceIndex + 1 dice, of the value of the best keep.
      let rollValue = farkleProbabilities[diceIndex] * farkleValue;
      let bankProbability = 0;
      for (const nodeEnd = nodeEnds[diceIndex]; node < nodeEnd; node++) {
        const nextState = rowStart + nextStateOffsets[node];
        const parentBest = parents[node] < 0 ? nextState : bestNextStates[parents[node]];
        const best = stateValues[parentBest] >= stateValues[nextState] ? parentBest : nextState;
        bestNextStates[node] = best;
        rollValue += probabilities[node] * stateValues[best];
        bankProbability += probabilities[node] * bankProbabilities[best];
      }

      const state = rowStart + diceIndex;
      const isBankOptimal = canBank[diceIndex] && bankValue >= rollValue;
      rollValues[state] = rollValue;
      stateValues[state] = isBankOptimal ? bankValue : rollValue;
      bankProbabilities[state] = isBankOptimal ? 1 : bankProbability;
    }
  }
}
