// The model of the setup form: create, restore and validate a draft.

import { isolateBidiText } from "./format.js";
import { listAvailableGoals } from "./goals.js";
import { MAX_PLAYERS } from "./match.js";

/** @import { Draft, Game, Setup } from "./types.d.ts" */

/**
 * Return the draft of a new game, prefilled from `previous`.
 * @param {Setup} [previous]
 * @returns {Draft}
 */
export function createDraft(previous) {
  const names = previous?.players.map(({ name }) => name) ?? [""];
  const isAlone = names.length === 1;
  return {
    practice: previous?.practice ?? false,
    goal: "",
    players: names.map((name) => ({ name, start: {} })),
    joining: false,
    mending: false,
    fault: "",
    last: previous && { goal: previous.goal, practice: previous.practice, isAlone },
  };
}

/**
 * Return the draft that edits the names and starting scores of `setup`.
 * @param {Setup} setup
 * @returns {Draft}
 */
export const createEditDraft = (setup) => ({
  ...createDraft(setup),
  players: structuredClone(setup.players),
  joining: true,
  mending: true,
});

/**
 * Return the stored draft, or undefined if `json` is empty or corrupt, or does not fit the game.
 * @param {string} json @param {Setup} [currentSetup] of the game in progress
 * @returns {Draft | undefined}
 */
export function deserializeDraft(json, currentSetup) {
  try {
    /** @type {Draft} */
    const draft = { ...createDraft(), ...JSON.parse(json), fault: "" };
    const { players, mending: isEditing } = draft;
    const hasValidPlayers = players.every(({ name, start }) => typeof name === "string" && start);
    const hasValidPlayerCount = isEditing
      ? players.length === currentSetup?.players.length
      : players.length >= 1 && players.length <= MAX_PLAYERS;
    return hasValidPlayers && hasValidPlayerCount ? draft : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Return the selected goal. The default is the previous game's, if both games agree in whether they
 * are practice and solitaire. The fallback is the first available goal.
 * @param {Game} game @param {Draft} draft
 */
export function resolveGoal(game, { goal, last: previous, players, practice }) {
  const availableGoals = listAvailableGoals(game, players.length);
  const isSameKind = previous?.practice === practice && previous.isAlone === (players.length === 1);
  const preferredId = goal || (isSameKind && previous.goal);
  return availableGoals.find(({ id }) => id === preferredId) ?? availableGoals[0];
}

/**
 * Trim the names, replace a blank one with "Player N", and give a duplicate a suffix such as "(2)".
 * @param {string[]} rawNames
 */
function normalizeNames(rawNames) {
  /** @type {string[]} */
  const names = [];
  for (const [playerIndex, rawName] of rawNames.entries()) {
    const baseName = rawName.trim() || `Player ${playerIndex + 1}`;
    let name = baseName;
    for (let suffix = 2; names.includes(name); suffix++) name = `${baseName} (${suffix})`;
    names.push(name);
  }
  return names;
}

/**
 * Convert `draft` to a setup. Throws a RangeError, with a message for the user, if it is invalid.
 * @param {Game} game @param {Draft} draft
 * @returns {Setup}
 */
export function parseDraft(game, draft) {
  const names = normalizeNames(draft.players.map(({ name }) => name));
  const players = draft.players.map(({ start }, playerIndex) => ({
    name: names[playerIndex],
    start: draft.joining ? start : {},
  }));
  const playerStates = players.map(({ start }, playerIndex) => {
    try {
      return game.parsePlayer(start);
    } catch (error) {
      throw new RangeError(`Player ${playerIndex + 1}: ${/** @type {Error} */ (error).message}.`);
    }
  });
  if (game.findNextPlayer(playerStates, 0) < 0) {
    throw new RangeError("With these scores the game is already over.");
  }
  return { practice: draft.practice, goal: resolveGoal(game, draft).id, players };
}

/**
 * Return warnings about starting scores that are valid but implausible.
 * @param {Game} game @param {Setup} setup
 */
export function listSetupWarnings(game, { players }) {
  const playerStates = players.map(({ start }) => game.parsePlayer(start));
  const names = players.map(({ name }) => isolateBidiText(name));
  return game.listStartWarnings(playerStates, names);
}
