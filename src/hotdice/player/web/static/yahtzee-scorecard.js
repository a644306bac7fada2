// Yahtzee's scorecards: the current player's interactive one, and the table of all players'.

import { renderName } from "./components.js";
import { openDialog } from "./dialog.js";
import { createButton, createElement, createTextButton } from "./dom.js";
import { findReplacedTurn } from "./edits.js";
import { formatNumber, joinParts } from "./format.js";
import { listTurns } from "./match.js";
import {
  getMoveAttributes,
  listDisplayedMoves,
  renderLossLabel,
  renderScoreOnlyNote,
} from "./move-buttons.js";
import { getExtraBonus, getUpperBonus, listPossibleBoxMoves, parseBoxId } from "./yahtzee-rules.js";

/** @import { App } from "./app.js" */
/** @import { Match } from "./match.js" */
/** @import { Box, Child, Move, PlayerState, Tables, YahtzeeData } from "./types.d.ts" */

/** @param {Move} move */
const getMoveBonus = (move) => move.entry?.extraBonus ?? 0;

/** @param {Move} move */
const formatMovePoints = (move) =>
  getMoveBonus(move) > 0 ? `${move.points} + ${getMoveBonus(move)}` : `${move.points}`;

/**
 * Render a row that is not interactive.
 * @param {string} name @param {string} pointsText
 */
function renderStaticRow(name, pointsText, classSelector = "") {
  const content = [createElement("span.name", {}, name), createElement("b", {}, pointsText)];
  return createElement("li", {}, createElement(`div.box${classSelector}`, {}, content));
}

/**
 * Offer to correct the turn that filled `box`, or the starting scores if no turn filled it.
 * @param {Match} match @param {App} app @param {number} playerIndex @param {Box} box
 */
function promptBoxCorrection(match, app, playerIndex, box) {
  const fillingTurn = listTurns(match)
    .filter((turn) => turn.playerIndex === playerIndex)
    .find((turn) => match.moves[turn.lastStepIndex]?.entry?.box === box.id);
  if (fillingTurn) app.promptCorrection(fillingTurn);
  else app.editPlayers();
}

/**
 * Return whether a later pending turn of the current player fills `box`.
 * @param {Match} match @param {Box} box
 */
function isFilledLater(match, box) {
  const laterTurns = match.saved.held.filter(
    (turn) => turn.seat === match.state.currentPlayer && turn !== findReplacedTurn(match),
  );
  return laterTurns.some(({ steps }) => parseBoxId(steps[steps.length - 1]) === box.id);
}

/**
 * @param {Match} match @param {Box} box
 * @param {Child} [note] shown under the name, unless a warning of a conflict replaces it
 */
function renderBoxName(match, box, note) {
  const warning =
    isFilledLater(match, box) &&
    createElement("span.move-note", { "data-danger": true }, "used later");
  return createElement("span.name", {}, box.name, warning || note);
}

/** @param {Match} match @param {App} app @param {Box} box @param {number} points */
function renderFilledBox(match, app, box, points) {
  const button = createButton(
    ".box.filled",
    () => promptBoxCorrection(match, app, match.state.currentPlayer, box),
    { "aria-label": `${box.name}, ${points}: correct it` },
    renderBoxName(match, box),
    createElement("b", {}, `${points}`),
  );
  return createElement("li", {}, button);
}

/** @param {Match} match @param {App} app @param {Box} box @param {Move} move which fills `box` */
function renderPlayableBox(match, app, box, move) {
  const bonus = getMoveBonus(move);
  const pointsPreview = createElement(
    "b.points-preview",
    { "data-zero": move.points === 0 && bonus === 0 },
    `${move.points}`,
    bonus > 0 && createElement("small", {}, `+${bonus}`),
  );
  const button = createButton(
    ".box",
    () => app.playStep(move.id),
    getMoveAttributes(match, move),
    renderBoxName(match, box, renderLossLabel(match, move)),
    pointsPreview,
  );
  return createElement("li", {}, button);
}

/** @param {Match} match @param {Box} box @param {() => void} onClick */
function renderScoreOnlyBox(match, box, onClick) {
  const button = createButton(
    ".box.score-only",
    onClick,
    { "aria-label": `${box.name}: enter a score without dice` },
    renderBoxName(match, box),
    createElement("b.points-preview", { "data-zero": true }, "+"),
  );
  return createElement("li", {}, button);
}

/** @param {YahtzeeData} data @param {Tables} tables */
export function createScorecardView(data, tables) {
  const { boxes } = data;
  const upperBoxes = boxes.filter((box) => box.isUpper);
  const lowerBoxes = boxes.filter((box) => !box.isUpper);
  const hasUpperBonus = upperBoxes.length > 0 && data.upperBonus > 0;
  const hasExtraBonus = getExtraBonus(data) > 0;

  /** @param {Match} match */
  const listOpenBoxes = ({ state }) =>
    boxes.filter(({ id }) => !(id in state.players[state.currentPlayer].boxScores));

  /**
   * Ask for the points to enter in `box` without dice.
   * @param {Match} match @param {App} app @param {Box} box
   */
  function showPointsDialog(match, app, box) {
    const { players, currentPlayer } = match.state;
    const moves = listPossibleBoxMoves(data, tables, players[currentPlayer].stateCode)
      .filter((move) => move.entry?.box === box.id)
      .sort((a, b) => getMoveBonus(a) - getMoveBonus(b) || a.points - b.points);
    const buttons = moves.map((move) => {
      const playMove = () => app.playScoreOnlyMove(move.id);
      return createButton("", playMove, { "data-move": move.id }, formatMovePoints(move));
    });
    const grid = createElement("div.button-grid", {}, buttons);
    openDialog(`Score in ${box.name}`, grid, renderScoreOnlyNote(match));
  }

  /**
   * Ask for the box to fill without dice.
   * @param {Match} match @param {App} app
   */
  function showBoxDialog(match, app) {
    const buttons = listOpenBoxes(match).map((box) =>
      createTextButton(box.name, () => showPointsDialog(match, app, box)),
    );
    openDialog("Score in which box?", createElement("div.button-grid.two-columns", {}, buttons));
  }

  /**
   * Describe the effect of tapping a box, or the restriction that the joker rule imposes.
   * @param {Match} match @param {Move[]} boxMoves the legal moves that fill a box
   */
  function formatHint(match, boxMoves) {
    if (!match.state.turn.dice) {
      return match.saved.practice ? "" : "No dice? Tap a box to enter its score.";
    }
    const bonus = getMoveBonus(boxMoves[0]);
    const bonusNote = bonus > 0 && `A further ${data.title} earns ${bonus} more.`;
    const legalBoxes = boxes.filter(({ id }) => boxMoves.some((move) => move.entry?.box === id));
    const isRestricted = legalBoxes.length < listOpenBoxes(match).length;
    if (!isRestricted) return bonusNote || "Tap a box to score these dice.";
    const destination = legalBoxes.length === 1 ? legalBoxes[0].name : "a lower box";
    return joinParts([bonusNote, `The joker rule sends it to ${destination}.`]);
  }

  /** @param {Match} match @param {App} app @param {Move[]} boxMoves @param {Box} box */
  function renderBoxRow(match, app, boxMoves, box) {
    const { players, currentPlayer, turn } = match.state;
    const points = players[currentPlayer].boxScores[box.id];
    if (points !== undefined) return renderFilledBox(match, app, box, points);
    const move = boxMoves.find(({ entry }) => entry?.box === box.id);
    if (move) return renderPlayableBox(match, app, box, move);
    if (turn.dice) return renderStaticRow(box.name, "", ".illegal");
    if (match.saved.practice) return renderStaticRow(box.name, "");
    return renderScoreOnlyBox(match, box, () => showPointsDialog(match, app, box));
  }

  /** @param {PlayerState} player */
  function renderUpperBonusRow(player) {
    const label = `Bonus: ${player.upperTotal} of ${data.upperThreshold}`;
    return renderStaticRow(label, `${getUpperBonus(data, player) || ""}`, ".bonus");
  }

  /** @param {Match} match @param {App} app */
  function renderScorecard(match, app) {
    const { players, currentPlayer, turn } = match.state;
    const player = players[currentPlayer];
    const boxMoves = turn.dice ? listDisplayedMoves(match).filter((move) => move.entry) : [];

    const upperRows = upperBoxes.map((box) => renderBoxRow(match, app, boxMoves, box));
    const lowerRows = lowerBoxes.map((box) => renderBoxRow(match, app, boxMoves, box));
    if (hasUpperBonus) upperRows.push(renderUpperBonusRow(player));
    if (player.boxScores.extra > 0) {
      const firstColumn = upperRows.length > 0 ? upperRows : lowerRows;
      const extraTotal = formatNumber(player.boxScores.extra);
      firstColumn.push(renderStaticRow("Extra bonus", extraTotal, ".bonus"));
    }

    const header = createElement(
      "p.scorecard-header",
      {},
      createElement("b", {}, renderName(match.displayNames[currentPlayer]), "'s card"),
      createElement("span", {}, formatHint(match, boxMoves)),
    );
    const columns = createElement(
      "div.columns",
      {},
      upperRows.length > 0 && createElement("ul", { "aria-label": "Upper boxes" }, upperRows),
      lowerRows.length > 0 && createElement("ul", { "aria-label": "Lower boxes" }, lowerRows),
    );
    const attributes = { "data-scroll-to-end": Boolean(turn.dice) };
    return createElement("div.scorecard", attributes, header, columns);
  }

  /** @param {Match} match @param {App} app */
  function renderScoreRows(match, app) {
    const { players } = match.state;
    /** @param {Box} box */
    function renderBoxScores(box) {
      const cells = players.map(({ boxScores }, playerIndex) => {
        const onClick = () => promptBoxCorrection(match, app, playerIndex, box);
        return box.id in boxScores && createTextButton(`${boxScores[box.id]}`, onClick);
      });
      return [box.name, ...cells];
    }

    const rows = upperBoxes.map(renderBoxScores);
    if (hasUpperBonus) {
      rows.push(["Upper bonus", ...players.map((player) => `${getUpperBonus(data, player)}`)]);
    }
    rows.push(...lowerBoxes.map(renderBoxScores));
    if (hasExtraBonus) {
      rows.push(["Extra bonus", ...players.map((player) => `${player.boxScores.extra}`)]);
    }
    return rows;
  }

  return { renderScorecard, renderScoreRows, showBoxDialog };
}
