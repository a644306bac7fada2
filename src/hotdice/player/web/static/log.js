// Write a match as the log that `hotdice review` reads.

import { listStepIndices, listTurns } from "./match.js";

/** @import { Match, Turn } from "./match.js" */

/**
 * Return the \uXXXX escape of each UTF-16 code unit of `text`.
 * @param {string} text
 */
const escapeCodeUnits = (text) =>
  text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/**
 * Return the player's name as a JSON string, with invisible characters and line breaks escaped.
 * @param {Match} match @param {number} playerIndex
 */
function quotePlayerName(match, playerIndex) {
  const json = JSON.stringify(match.getPlayerName(playerIndex));
  return json.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, escapeCodeUnits);
}

/** @param {Match} match @param {number} playerIndex */
function formatPlayerLine(match, playerIndex) {
  const keywords = match.game.getLogKeywords(match.states[0].players[playerIndex]);
  const suffix = Object.keys(keywords).length > 0 ? ` ${JSON.stringify(keywords)}` : "";
  return `@player ${quotePlayerName(match, playerIndex)}${suffix}`;
}

/**
 * Return a line such as `"Ann": 234446 keep 444, bank 400  # 400`.
 * @param {Match} match @param {Turn} turn
 */
function formatTurnLine(match, turn) {
  const { states, moves } = match;
  const stepTexts = listStepIndices(turn).map((stepIndex) => {
    const text = moves[stepIndex]?.description ?? states[stepIndex + 1].turn.dice;
    if (stepIndex === turn.firstStepIndex) return text;
    const isAfterRoll = Boolean(states[stepIndex].turn.dice);
    return isAfterRoll ? ` ${text}` : `; ${text}`;
  });
  const scoreComment = turn.isFinished ? `  # ${turn.after.score}` : "";
  return `${quotePlayerName(match, turn.playerIndex)}: ${stepTexts.join("")}${scoreComment}`;
}

/** @param {Match} match */
export function formatLog(match) {
  const lines = [
    "# To judge this game: hotdice review FILE",
    match.game.data.logHeader,
    `@goal ${match.goal.id}`,
    ...match.saved.players.map((_, playerIndex) => formatPlayerLine(match, playerIndex)),
    ...listTurns(match).map((turn) => formatTurnLine(match, turn)),
    ...match.saved.held.map(
      (turn) => `# Not counted: ${quotePlayerName(match, turn.seat)}: ${turn.steps.join("; ")}`,
    ),
  ];
  return `${lines.join("\n")}\n`;
}
