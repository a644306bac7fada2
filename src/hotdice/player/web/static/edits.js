// The undoable edits of a match: enter a step, correct a turn, and change the goal or the players.
//
// A correction works like a rebase. The match is rewound to the start of the turn, and that turn
// and all later ones become *pending*. The turn that the user then enters replaces that player's
// first pending turn. The other pending turns are replayed until one has a *conflict*, a step that
// is no longer legal. The user then replaces that turn in the same way.

import { formatCount, isolateBidiText } from "./format.js";
import { isDiceString, listFinishedTurns, listTurns } from "./match.js";
import { describeStep, recordEdit } from "./undo.js";

/** @import { Match, Turn } from "./match.js" */
/** @import { PendingTurn, Setup } from "./types.d.ts" */

/**
 * Return the pending turn that the current turn replaces, if any.
 * @param {Match} match
 */
export const findReplacedTurn = ({ saved, state }) =>
  state.isOver ? undefined : saved.held.find((turn) => turn.seat === state.currentPlayer);

/**
 * Return a name such as "Ann's turn 3".
 * @param {Match} match
 * @param {Turn} [turn] by default, the current turn
 */
export function formatTurnName(match, turn) {
  const playerIndex = turn?.playerIndex ?? match.state.currentPlayer;
  const countFinishedTurns = () =>
    listFinishedTurns(match).filter((other) => other.playerIndex === playerIndex).length;
  const number = turn?.number ?? countFinishedTurns() + 1;
  return `${isolateBidiText(match.displayNames[playerIndex])}'s turn ${number}`;
}

/**
 * Return the reason why `pendingTurn` cannot be replayed as the current turn, or "" if it can.
 * @param {Match} match @param {PendingTurn} pendingTurn
 */
export function findConflict(match, pendingTurn) {
  let state = match.states[match.turnStartIndex];
  for (const stepId of pendingTurn.steps) {
    const transition = match.computeTransition(state, stepId);
    if (!transition) {
      // Dice that are not a legal step are the partial roll at the end of an unfinished turn.
      return isDiceString(stepId) ? "" : match.game.explainIllegalMove(state, stepId);
    }
    state = transition.nextState;
  }
  return "";
}

/**
 * Copy the turns from the step `startIndex` on, and the partial roll, into the pending turns.
 * @param {Match} match @param {number} startIndex
 */
function markTurnsPending(match, startIndex) {
  const { saved, moves, state } = match;
  const stepIds = saved.steps.map((step) => step.do);
  /** @type {PendingTurn[]} */
  const pendingTurns = listFinishedTurns(match)
    .filter((turn) => turn.firstStepIndex >= startIndex)
    .map(({ playerIndex, firstStepIndex, lastStepIndex }) => ({
      seat: playerIndex,
      steps: stepIds.slice(firstStepIndex, lastStepIndex + 1),
      words: moves[lastStepIndex]?.description ?? "",
    }));
  const unfinishedStepIds = [...stepIds.slice(match.turnStartIndex), saved.typed].filter(Boolean);
  if (unfinishedStepIds.length > 0 && !findReplacedTurn(match)) {
    pendingTurns.push({ seat: state.currentPlayer, steps: unfinishedStepIds, words: "" });
  }
  saved.held = [...pendingTurns, ...saved.held];
  saved.typed = "";
}

/**
 * Replay the pending turns up to the first conflict, and return a message for the user.
 * @param {Match} match
 */
function replayPendingTurns(match) {
  const { saved } = match;
  const rescoreMessages = [];
  let replayedCount = 0;
  for (let turn = findReplacedTurn(match); turn; turn = findReplacedTurn(match)) {
    const playersBefore = match.state.players;
    for (const stepId of turn.steps) {
      if (match.computeTransition(match.state, stepId)) match.appendStep({ do: stepId });
      else if (isDiceString(stepId)) saved.typed = stepId;
      else return rescoreMessages.join(" "); // A conflict: the user continues from this step.
    }
    saved.held = saved.held.filter((other) => other !== turn);
    const isUnfinished = match.state.players === playersBefore;
    if (isUnfinished) break;
    replayedCount += 1;
    const description = match.moves.at(-1)?.description;
    if (description !== turn.words) {
      const turnName = formatTurnName(match, listTurns(match).at(-1));
      rescoreMessages.push(`${turnName} is now: ${description}.`);
    }
  }
  const countMessages = replayedCount ? [`${formatCount(replayedCount, "turn")} kept.`] : [];
  return [...countMessages, ...rescoreMessages].join(" ");
}

/**
 * Play the roll or move `stepId`. Return a message if it completes a correction, and else "".
 * @param {Match} match @param {string} stepId
 * @param {{ restartTurn?: boolean }} options `restartTurn` first discards the current turn's steps
 */
export function enterStep(match, stepId, { restartTurn = false } = {}) {
  const { saved, state } = match;
  const stateBefore = restartTurn ? match.states[match.turnStartIndex] : state;
  const move = match.computeTransition(stateBefore, stepId)?.move;
  const label = describeStep(match, state.currentPlayer, stepId, move);
  const replacedTurn = findReplacedTurn(match);
  if (replacedTurn) label.words = `the correction of ${label.words}`;

  let message = "";
  saved.typed = "";
  recordEdit(match, label, () => {
    if (restartTurn && state.turn.rollCount > 0) match.replaceSteps(match.turnStartIndex);
    match.playStep(stepId);
    const hasTurnEnded = match.state.turn.rollCount === 0;
    if (hasTurnEnded && saved.held.length > 0) {
      saved.held = saved.held.filter((turn) => turn !== replacedTurn);
      message = `Corrected. ${replayPendingTurns(match)}`.trim();
    }
  });
  return message;
}

/**
 * Start a correction of `turn`, which the user enters again from the step `stepIndex`.
 * @param {Match} match @param {Turn} turn @param {number} stepIndex
 */
export function reopenTurn(match, turn, stepIndex) {
  recordEdit(match, { words: `going back to ${formatTurnName(match, turn)}` }, () => {
    markTurnsPending(match, turn.firstStepIndex);
    match.replaceSteps(stepIndex);
  });
}

/**
 * Restore the turn that is being corrected, and return a message for the user.
 * @param {Match} match
 */
export function cancelCorrection(match) {
  let message = "";
  recordEdit(match, { words: `leaving ${formatTurnName(match)} as it was` }, () => {
    match.saved.typed = "";
    match.replaceSteps(match.turnStartIndex);
    message = `Left as it was. ${replayPendingTurns(match)}`.trim();
  });
  return message;
}

/**
 * Set one field of the setup, replay the whole match, and return a message for the user.
 * @template {"goal" | "players"} Field
 * @param {Match} match @param {Field} field @param {Setup[Field]} value
 */
export function updateSetup(match, field, value) {
  let message = "";
  recordEdit(match, { words: `the change of ${field}` }, () => {
    markTurnsPending(match, 0);
    Object.assign(match.saved, { [field]: value });
    match.replaceSteps(0);
    message = `Changed the ${field}. ${replayPendingTurns(match)}`.trim();
  });
  return message;
}

/**
 * Set the goal, and return a message for the user.
 * @param {Match} match @param {string} goalId
 */
export function updateGoal(match, goalId) {
  const playersBefore = match.state.players;
  const message = updateSetup(match, "goal", goalId);
  const hasSameScores = match.state.players.every(
    (player, index) => player.score === playersBefore[index].score,
  );
  if (hasSameScores) return message;
  return `${message} The scores change, as a game for points has no lowest score.`;
}
