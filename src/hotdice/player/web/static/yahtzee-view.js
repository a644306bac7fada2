// The parts of the user interface that are specific to Yahtzee.

import { renderDie } from "./components.js";
import { openDialog } from "./dialog.js";
import { createButton, createElement, createTextButton } from "./dom.js";
import { selectFaces } from "./format.js";
import {
  listDisplayedMoves,
  renderMoveRow,
  renderPrimaryMove,
  renderRanking,
} from "./move-buttons.js";
import { getExtraBonus, getUpperBonus, ROLLS_PER_TURN } from "./yahtzee-rules.js";
import { createScorecardView } from "./yahtzee-scorecard.js";

/** @import { App } from "./app.js" */
/** @import { Match } from "./match.js" */
/** @import { GameView, Move, StartFields, Tables, YahtzeeData } from "./types.d.ts" */

/** The number of moves that are listed besides the primary move. */
const ALTERNATIVE_COUNT = 2;

/**
 * Return the indices in `dice` of the dice of `keep`. For "13346" and "336" they are [1, 2, 4].
 * @param {string} dice sorted @param {string} keep sorted
 */
const findKeepIndices = (dice, keep) =>
  [...keep].map((face, index) => {
    const precedingDuplicates = index - keep.indexOf(face);
    return dice.indexOf(face) + precedingDuplicates;
  });

/**
 * Return the indices of the selected dice. A practice game preselects the previous keep. Any other
 * game preselects nothing, so that tapping a die for the first time always selects it.
 * @param {Match} match @param {App} app
 */
function getSelectedIndices({ state: { turn }, saved }, app) {
  if (app.selectedDieIndices) return app.selectedDieIndices;
  return saved.practice ? findKeepIndices(turn.dice, turn.keptDice) : [];
}

/** @param {YahtzeeData} data @param {StartFields} start */
function renderYahtzeeStartFields(data, start) {
  /**
   * @param {string} fieldName a key of `start` @param {string} label
   * @param {string} emptyLabel the text of the empty option @param {number[]} scores
   */
  function renderScoreSelect(fieldName, label, emptyLabel, scores) {
    const distinctScores = [...new Set(scores)].sort((a, b) => a - b).map(String);
    const options = distinctScores.map((score) =>
      createElement("option", { selected: start[fieldName] === score }, score),
    );
    /** @param {{ target: HTMLSelectElement }} event */
    const onInput = ({ target }) => {
      start[fieldName] = target.value;
    };
    const emptyOption = createElement("option", { value: "" }, emptyLabel);
    const select = createElement("select", { oninput: onInput }, emptyOption, options);
    return createElement("label.field", {}, label, select);
  }

  const fields = data.boxes.map(({ id, name }) => {
    const scores = data.entries.filter((entry) => entry.box === id).map((entry) => entry.points);
    return renderScoreSelect(id, name, "open", scores);
  });
  const extraBonus = getExtraBonus(data);
  if (extraBonus > 0) {
    const maxBonusCount = data.boxes.length - 1;
    const totals = Array.from({ length: maxBonusCount }, (_, index) => extraBonus * (index + 1));
    fields.push(renderScoreSelect("extra", "Extra bonus", "none", totals));
  }
  return fields;
}

/**
 * Render each die as a toggle button that selects it for the keep.
 * @type {GameView["renderRoll"]}
 */
function renderDiceToggles(match, app) {
  const { dice, rollCount } = match.state.turn;
  const canReroll = rollCount < ROLLS_PER_TURN;
  const selectedIndices = canReroll ? getSelectedIndices(match, app) : [];
  const toggles = [...dice].map((face, dieIndex) => {
    const isSelected = selectedIndices.includes(dieIndex);
    const toggledIndices = isSelected
      ? selectedIndices.filter((index) => index !== dieIndex)
      : [...selectedIndices, dieIndex];
    const attributes = {
      "aria-pressed": `${isSelected}`,
      "aria-label": `Keep ${face}`,
      disabled: !canReroll,
    };
    const toggleDie = () => app.selectDice(toggledIndices);
    return createButton(".die-toggle", toggleDie, attributes, renderDie(face));
  });
  const trayAttributes = {
    // A new id for each step replaces the element, which restarts its animation.
    id: `roll-${match.moves.length}`,
    role: "group",
    "aria-label": "The dice",
    "data-animated": match.saved.practice,
  };
  return createElement("div.dice-tray", trayAttributes, toggles);
}

/**
 * Render the best moves other than `primaryMove`, and a button that lists all moves.
 * @param {Match} match @param {App} app @param {Move | undefined} primaryMove
 */
function renderAlternatives(match, app, primaryMove) {
  const moves = match.getRankedMoves();
  const alternatives = moves.filter((move) => move !== primaryMove).slice(0, ALTERNATIVE_COUNT);
  if (alternatives.length === 0) return null;
  const rows = alternatives.map((move) => renderMoveRow(match, move, app));
  const listLabel = "Other moves, and what each gives up";
  const showAllMoves = () => openDialog("Every move", renderRanking(match, moves, app));
  return createElement(
    "div.alternatives",
    {},
    createElement("ul.moves.compact", { "aria-label": listLabel }, rows),
    createTextButton(`All ${moves.length} moves`, showAllMoves, ".secondary"),
  );
}

/**
 * The primary button keeps the selected dice. With no selection, it plays the best move, except in
 * a practice game.
 * @type {GameView["renderMoves"]}
 */
function renderYahtzeeMoves(match, app) {
  const { dice, rollCount } = match.state.turn;
  const isPractice = match.saved.practice;
  const moves = listDisplayedMoves(match);
  const selectedKeep = selectFaces(dice, getSelectedIndices(match, app));
  const selectedMove = moves.find((move) => move.kind === "roll" && move.keep === selectedKeep);
  const primaryMove = isPractice || selectedKeep ? selectedMove : moves[0];
  const primaryControl = primaryMove
    ? renderPrimaryMove(match, app, primaryMove)
    : createElement("p.primary-placeholder", {}, "Choose a box on the scorecard");
  if (!isPractice) return [renderAlternatives(match, app, primaryMove), primaryControl];
  const caption =
    rollCount < ROLLS_PER_TURN &&
    createElement("p.caption", {}, "Tap the dice to keep, or a box to score");
  return [caption, primaryControl];
}

/**
 * Select one more die that shows `face`. If all such dice are selected, deselect them. The first
 * key press discards the preselection of a practice game.
 * @param {Match} match @param {App} app @param {string} face
 */
function selectDieByFace(match, app, face) {
  const { dice, rollCount } = match.state.turn;
  if (rollCount === ROLLS_PER_TURN) return;
  const selectedIndices = app.selectedDieIndices ?? [];
  const unselectedIndex = [...dice].findIndex(
    (dieFace, index) => dieFace === face && !selectedIndices.includes(index),
  );
  const updatedIndices =
    unselectedIndex >= 0
      ? [...selectedIndices, unselectedIndex]
      : selectedIndices.filter((index) => dice[index] !== face);
  app.selectDice(updatedIndices, "primary-move");
}

/** @param {YahtzeeData} data @param {Tables} tables @returns {GameView} */
export function createYahtzeeView(data, tables) {
  const { renderScorecard, renderScoreRows, showBoxDialog } = createScorecardView(data, tables);
  return {
    renderStartFields: (start) => renderYahtzeeStartFields(data, start),
    renderBoard: renderScorecard,
    renderRoll: renderDiceToggles,
    renderMoves: renderYahtzeeMoves,
    renderScoreRows,
    handleDigitKey: selectDieByFace,
    formatPlayerStatus: () => "",

    renderScoreOnlyButtons: (match, app) =>
      createTextButton("Score only", () => showBoxDialog(match, app), ".secondary"),

    formatTurnStatus({ state: { turn } }) {
      const rollNumber = turn.dice ? turn.rollCount : turn.rollCount + 1;
      return `Roll ${rollNumber} of ${ROLLS_PER_TURN}.`;
    },

    formatTurnResult({ description }, before, after) {
      const hasEarnedBonus = getUpperBonus(data, after) > getUpperBonus(data, before);
      const bonusNote = hasEarnedBonus ? `, and the bonus of ${data.upperBonus}` : "";
      return `${description.replace("score", "scored")}${bonusNote}.`;
    },
  };
}
