// Undo, redo and erase. Each edit pushes its inverse patch onto the saved game's undo stack.

import { formatDice, isolateBidiText } from "./format.js";

/** @import { Match } from "./match.js" */
/** @import { Move, Patch, SavedGame } from "./types.d.ts" */
/** @typedef {Pick<Patch, "words" | "thrown">} EditLabel */

/**
 * Call `edit`, and return the patch that reverts its effect on `match`. Steps and fields are
 * compared by identity, so `edit` must replace them and not mutate them.
 * @param {Match} match @param {() => void} edit
 */
function trackInversePatch({ saved }, edit) {
  const before = { ...saved, steps: [...saved.steps] };
  edit();
  let prefixLength = 0;
  while (
    prefixLength < before.steps.length &&
    before.steps[prefixLength] === saved.steps[prefixLength]
  ) {
    prefixLength += 1;
  }
  /** @type {Patch["fields"]} */
  const fields = { typed: before.typed };
  if (saved.goal !== before.goal) fields.goal = before.goal;
  if (saved.players !== before.players) fields.players = before.players;
  if (saved.held !== before.held) fields.held = before.held;
  return { kept: prefixLength, steps: before.steps.slice(prefixLength), fields };
}

/**
 * Apply `patch`, and return its inverse with the same label.
 * @param {Match} match @param {Patch} patch
 * @returns {Patch}
 */
function applyPatch(match, patch) {
  const inverse = trackInversePatch(match, () => {
    Object.assign(match.saved, patch.fields);
    match.replaceSteps(patch.kept, patch.steps);
  });
  return { ...patch, ...inverse };
}

/**
 * Call `edit`, push its inverse onto the undo stack, and clear the redo stack.
 * @param {Match} match @param {EditLabel} label @param {() => void} edit
 */
export function recordEdit(match, label, edit) {
  const inverse = trackInversePatch(match, edit);
  match.saved.undo.push({ ...label, ...inverse });
  match.saved.redo = [];
}

/**
 * Return the label of the edit that plays `stepId`.
 * @param {Match} match @param {number} playerIndex @param {string} stepId
 * @param {Move} [move] undefined for a roll
 * @returns {EditLabel}
 */
export function describeStep(match, playerIndex, stepId, move) {
  const name = isolateBidiText(match.displayNames[playerIndex]);
  if (move) return { words: `${name}'s move: ${move.description}` };
  return { words: `${name}'s throw: ${formatDice(stepId)}`, thrown: stepId };
}

/** @param {SavedGame} saved */
export const canUndo = (saved) => Boolean(saved.typed) || saved.undo.length > 0;

/** @param {SavedGame} saved */
export const canRedo = (saved) => saved.redo.length > 0;

/**
 * Return the patch that clears the partial roll. A partial roll is never on the undo stack.
 * @param {SavedGame} saved
 * @returns {Patch}
 */
const createPartialRollPatch = (saved) => ({
  words: `the dice ${formatDice(saved.typed)}`,
  kept: saved.steps.length,
  steps: [],
  fields: { typed: "" },
  isTyping: true,
});

/**
 * Undo the last edit, and return a message for the user.
 * @param {Match} match
 */
export function undoEdit(match) {
  const { saved } = match;
  const patch = saved.typed ? createPartialRollPatch(saved) : saved.undo.pop();
  if (!patch) return "";
  saved.redo.push(applyPatch(match, patch));
  return `Took back ${patch.words}.`;
}

/**
 * Redo the last undone edit, and return a message for the user.
 * @param {Match} match
 */
export function redoEdit(match) {
  const { saved } = match;
  const patch = saved.redo.pop();
  if (!patch) return "";
  saved.typed = "";
  const inverse = applyPatch(match, patch);
  if (!patch.isTyping) saved.undo.push(inverse);
  return `Put back ${patch.words}.`;
}

/**
 * Return the dice whose last die Erase would remove, or "". They are the partial roll or else the
 * last roll, even if it was a farkle and has ended the turn.
 * @param {Match} match
 */
export function getErasableDice({ saved, state }) {
  if (saved.practice) return "";
  if (saved.typed) return saved.typed;
  if (state.turn.dice) return saved.steps[saved.steps.length - 1].do;
  return saved.undo.at(-1)?.thrown ?? "";
}

/**
 * Turn the last roll back into a partial roll, without its last die.
 * @param {Match} match
 */
export function eraseFromLastRoll(match) {
  const { saved, state } = match;
  const dice = getErasableDice(match);
  const lastStepIndex = saved.steps.length - 1;
  const lastPatch = saved.undo.at(-1);
  const isRollLastEdit =
    lastPatch?.thrown && (!state.turn.dice || lastPatch.kept === lastStepIndex);
  if (isRollLastEdit) {
    saved.undo.pop();
    applyPatch(match, lastPatch);
    saved.redo = [];
  } else {
    // A later edit, such as a change of goal, must stay in effect.
    recordEdit(match, { words: "erasing a die" }, () => match.replaceSteps(lastStepIndex));
  }
  saved.typed = dice.slice(0, -1);
}
