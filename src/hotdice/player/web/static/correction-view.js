// The user interface of a correction: the score table, one turn's steps, and the banner.

import { renderDice, renderMoveLabel, renderName, renderNote } from "./components.js";
import { dialog, openDialog } from "./dialog.js";
import { createElement, createTable, createTextButton } from "./dom.js";
import { findConflict, findReplacedTurn, formatTurnName } from "./edits.js";
import { formatCount, formatNumber } from "./format.js";
import { listStepIndices } from "./match.js";

/** @import { App } from "./app.js" */
/** @import { Match, Turn } from "./match.js" */
/** @import { Child } from "./types.d.ts" */

/** @param {Match} match @param {App} app */
export function showScoresDialog(match, app) {
  const columnHeaders = [match.game.data.title, ...match.displayNames.map(renderName)];
  const totalRow = ["Total", ...match.state.players.map((player) => formatNumber(player.score))];
  const rows = [...app.view.renderScoreRows(match, app), totalRow];
  openDialog("Scores", createTable(".scores", columnHeaders, rows));

  // Overflow can be measured only once the dialog is open.
  const scrollArea = /** @type {Element} */ (dialog.querySelector(".scroll-area"));
  const hasOverflow = scrollArea.scrollWidth > scrollArea.clientWidth;
  const scrollHint = hasOverflow ? " Slide sideways for every player." : "";
  scrollArea.before(renderNote(`Tap a score to correct it.${scrollHint}`));
}

/**
 * @param {Match} match @param {Turn} turn
 * @param {(stepIndex: number) => void} onReopen called with the first step to enter again
 */
export function showTurnDialog(match, turn, onReopen) {
  const { states, moves } = match;
  const { firstStepIndex, lastStepIndex } = turn;
  const rows = listStepIndices(turn).map((stepIndex) => {
    const move = moves[stepIndex];
    if (!move) return null;
    const { dice } = states[stepIndex].turn;
    const label = createElement("span", {}, renderMoveLabel(move));
    return createElement("li.move-row", {}, dice ? renderDice(dice) : "No dice", label);
  });
  openDialog(
    formatTurnName(match, turn),
    createElement("ol.moves", {}, rows),
    renderNote("The later turns stay when you correct this one."),
    match.isDecision(lastStepIndex) &&
      createTextButton("Change the last move", () => onReopen(lastStepIndex)),
    createTextButton("Enter the turn again", () => onReopen(firstStepIndex)),
  );
}

/** @param {Child[]} message @param {Child} [button] */
const renderBanner = (message, button) =>
  createElement("div.correction-banner", {}, createElement("span", {}, message), button);

/**
 * Render the banner that is shown while there are pending turns.
 * @param {Match} match @param {() => void} onCancel
 */
export function renderCorrectionBanner(match, onCancel) {
  const pendingTurns = match.saved.held;
  if (pendingTurns.length === 0) return null;
  const replacedTurn = findReplacedTurn(match);
  const laterTurnCount = pendingTurns.length - (replacedTurn ? 1 : 0);
  const laterTurnsNote = laterTurnCount
    ? ` ${formatCount(laterTurnCount, "later turn is", "later turns are")} kept.`
    : "";
  if (match.state.isOver) {
    const hint = "Undo, or another correction, can bring back what came after.";
    return renderBanner([`The game now ends earlier.${laterTurnsNote} ${hint}`]);
  }

  const turnName = createElement("b", {}, formatTurnName(match));
  if (!replacedTurn) return renderBanner([turnName, ` is missing.${laterTurnsNote}`]);
  const originalMove = replacedTurn.words && ` (${replacedTurn.words})`;
  const conflict = findConflict(match, replacedTurn);
  if (conflict) {
    const explanation = `no longer fits: ${conflict}. Correct it too, or undo.`;
    return renderBanner([turnName, `${originalMove} ${explanation}${laterTurnsNote}`]);
  }
  return renderBanner(
    ["Correcting ", turnName, `${originalMove}.${laterTurnsNote}`],
    createTextButton("Cancel", onCancel),
  );
}
