// Create, validate and migrate saved games.

import { listAvailableGoals } from "./goals.js";
import { MAX_PLAYERS, Match } from "./match.js";
import { describeStep } from "./undo.js";

/** @import { Game, Patch, PendingTurn, SavedGame, Setup } from "./types.d.ts" */

export const SAVE_VERSION = 2;

/** @param {Game} game @param {Setup} setup */
export function createMatch(game, setup) {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const emptyHistory = { steps: [], typed: "", held: [], undo: [], redo: [] };
  return new Match(game, { version: SAVE_VERSION, ...setup, seed, ...emptyHistory });
}

/**
 * Parse and replay a saved game. Throws an error if `json` is corrupt or has an unknown version.
 * @param {Game} game @param {string} json
 */
export function deserializeMatch(game, json) {
  /** @type {SavedGame} */
  const saved = { held: [], undo: [], redo: [], ...JSON.parse(json) };
  if (!isValidSavedGame(game, saved)) {
    throw new TypeError(`invalid saved game: version=${saved.version}, goal=${saved.goal}`);
  }
  const match = new Match(game, saved);
  if (!isValidPartialRoll(saved.typed, match.state.turn.diceLeft)) saved.typed = "";
  if (saved.version === 1) {
    saved.version = SAVE_VERSION;
    saved.undo = rebuildUndoStack(match);
  }
  return match;
}

/** @param {unknown} dice @param {number} diceLeft */
const isValidPartialRoll = (dice, diceLeft) =>
  typeof dice === "string" && dice.length < diceLeft && !/[^1-6]/.test(dice);

/**
 * Check the properties that replaying the steps does not check.
 * @param {Game} game @param {SavedGame} saved
 */
function isValidSavedGame(game, { version, goal, players, steps, held, undo, redo }) {
  const distinctNames = new Set(players.map(({ name }) => name).filter((name) => name?.trim()));
  /** @param {number | undefined} value */
  const isValidValue = (value) => value === undefined || Number.isFinite(value);
  /** @param {PendingTurn} turn */
  const isValidPendingTurn = (turn) =>
    turn.seat in players && turn.steps.every((stepId) => typeof stepId === "string");
  /** @param {Patch} patch */
  const isValidPatch = (patch) => patch.kept >= 0 && Array.isArray(patch.steps);
  return (
    [1, SAVE_VERSION].includes(version) &&
    listAvailableGoals(game, players.length).some(({ id }) => id === goal) &&
    distinctNames.size === players.length &&
    players.length >= 1 &&
    players.length <= MAX_PLAYERS &&
    steps.every((step) => isValidValue(step.value) && isValidValue(step.from)) &&
    held.every(isValidPendingTurn) &&
    [...undo, ...redo].every(isValidPatch)
  );
}

/**
 * Return an undo stack for a version 1 game, with one patch for each step that the user entered.
 * @param {Match} match
 * @returns {Patch[]}
 */
function rebuildUndoStack(match) {
  const { steps, practice } = match.saved;
  return steps.flatMap((step, stepIndex) => {
    const { turn, currentPlayer } = match.states[stepIndex];
    const move = match.moves[stepIndex];
    const isForcedFarkle = turn.dice && move?.kind === "farkle";
    const isAutomaticRoll = !turn.dice && practice && turn.rollCount > 0;
    if (isForcedFarkle || isAutomaticRoll) return [];
    const label = describeStep(match, currentPlayer, step.do, move);
    return [{ ...label, kept: stepIndex, steps: [], fields: { typed: "" } }];
  });
}
