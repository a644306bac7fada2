// The parts of the user interface that are specific to Farkle.

import { renderDice, renderName } from "./components.js";
import { createButton, createElement, createTextButton } from "./dom.js";
import { showBankDialog } from "./farkle-bank-dialog.js";
import { FARKLE_MOVE, getLeadingScore, getMinimumBank } from "./farkle-rules.js";
import { formatCount, formatNumber, joinParts } from "./format.js";
import { listFinishedTurns } from "./match.js";
import {
  getMoveAttributes,
  listDisplayedMoves,
  renderLossLabel,
  renderPrimaryMove,
} from "./move-buttons.js";

/** @import { App } from "./app.js" */
/** @import { Match, Turn } from "./match.js" */
/** @import { FarkleData, GameState, GameView, Move, StartFields } from "./types.d.ts" */

const RECENT_TURN_COUNT = 8;

/** @param {FarkleData} data @param {StartFields} start */
function renderFarkleStartFields({ modes, minimumScore, scoreUnit }, start) {
  /**
   * Return an input handler that writes to `start[fieldName]`.
   * @param {string} fieldName
   * @returns {(event: { target: HTMLInputElement }) => void}
   */
  function bindField(fieldName) {
    return ({ target }) => {
      start[fieldName] = target.type === "checkbox" && !target.checked ? "" : target.value;
    };
  }

  const scoreInput = createElement("input", {
    type: "number",
    value: start.score,
    oninput: bindField("score"),
    min: minimumScore,
    step: scoreUnit,
    placeholder: "0",
  });
  const fields = [createElement("label.field", {}, "Score", scoreInput)];

  // Without a penalty, the score alone determines the mode.
  const farkleCounts = [...new Set(modes.map((mode) => `${mode.farkleCount}`))];
  if (farkleCounts.length === 1) return fields;
  const options = farkleCounts.map((count) =>
    createElement("option", { selected: count === start.farkles }, count),
  );
  const select = createElement("select", { oninput: bindField("farkles") }, options);
  fields.push(createElement("label.field", {}, "Farkles in a row", select));

  if (modes.some((mode) => !mode.isOnBoard)) {
    const checkbox = createElement("input", {
      type: "checkbox",
      checked: Boolean(start.onBoard),
      oninput: bindField("onBoard"),
    });
    fields.push(createElement("label.checkbox-field", {}, checkbox, "Has banked before"));
  }
  return fields;
}

/**
 * Render one keep, with a button for each of its moves.
 * @param {Match} match @param {App} app @param {Move[]} moves all with the same keep
 */
function renderKeepRow(match, app, moves) {
  const [{ keep, points, diceLeft }] = moves;
  // The roll button has space for the noun only if it is the row's only button.
  const labelsByKind = {
    roll: `Roll ${moves.length > 1 ? diceLeft : formatCount(diceLeft, "die", "dice")}`,
    bank: `Bank ${formatNumber(points)}`,
    bust: "Bust",
  };
  const buttons = Object.entries(labelsByKind).map(([kind, label]) => {
    const move = moves.find((candidate) => candidate.kind === kind);
    if (!move) return null;
    const content = [createElement("span", {}, label), renderLossLabel(match, move)];
    const attributes = getMoveAttributes(match, move);
    return createButton(`.${kind}`, () => app.playStep(move.id), attributes, content);
  });
  const keepPoints = points - match.state.turn.turnPoints;
  const pointsLabel = createElement("small", {}, `+${formatNumber(keepPoints)}`);
  const keepLabel = createElement("span.keep-label", {}, renderDice(keep), pointsLabel);
  return createElement("li.keep", {}, keepLabel, buttons);
}

/**
 * Render the keeps in the order of their best moves, and then the best move as the primary button.
 * @type {GameView["renderMoves"]}
 */
function renderFarkleMoves(match, app) {
  const isPractice = match.saved.practice;
  const moves = listDisplayedMoves(match);
  const keeps = [...new Set(moves.map((move) => move.keep))];
  const rows = keeps.map((keep) => {
    const keepMoves = moves.filter((move) => move.keep === keep);
    return renderKeepRow(match, app, keepMoves);
  });
  const caption = isPractice ? "Keep, and then roll or bank" : "Every move, and what it gives up";
  // A new id for each step replaces the list, which resets its scroll position.
  const listAttributes = { id: `keeps-${match.moves.length}`, "aria-labelledby": "keeps-caption" };
  const keepList = [
    createElement("p.caption", { id: "keeps-caption" }, caption),
    createElement("ul.keeps", listAttributes, rows),
  ];
  if (isPractice) return keepList;
  return [moves.length > 1 && keepList, renderPrimaryMove(match, app, moves[0])];
}

/**
 * Describe the turn total that the current player needs in the last round.
 * @param {FarkleData} data @param {GameState} state
 */
function formatPointsToPass(data, { players, currentPlayer, turn }) {
  const player = players[currentPlayer];
  const leadingScore = getLeadingScore(players);
  const passingPoints = leadingScore - player.score + data.scoreUnit;
  const requiredPoints = Math.max(passingPoints, getMinimumBank(data, player));
  const shortfall = requiredPoints - turn.turnPoints;
  const suffix = turn.turnPoints > 0 && shortfall > 0 ? `, so ${formatNumber(shortfall)} more` : "";
  return `needs ${formatNumber(requiredPoints)} to pass ${formatNumber(leadingScore)}${suffix}`;
}

/** @param {FarkleData} data @param {Match} match */
function formatFarkleStatus(data, { game, state, goal }) {
  const { target } = data;
  const { players, currentPlayer, turn } = state;
  const player = players[currentPlayer];
  const moves = turn.dice ? game.listLegalMoves(state) : [];

  const isLastRound = getLeadingScore(players) >= target;
  const hasHotDice = turn.rollCount > 0 && !turn.dice && turn.diceLeft === data.diceCount;
  const canFinish =
    !isLastRound &&
    moves.some((move) => move.kind === "bank" && player.score + move.points >= target);
  const minimumBank = getMinimumBank(data, player);
  const lowestTurnPoints = moves.at(-1)?.points ?? turn.turnPoints;
  const isMinimumBinding = minimumBank > data.scoreUnit && lowestTurnPoints < minimumBank;
  const penalty = player.score - game.finishTurn(player, FARKLE_MOVE, goal).score;

  const caveat = ", which this goal ignores";
  const lastRoundCaveat = goal.id === "win" ? "" : caveat;
  const finishCaveat = goal.id === "turn" ? caveat : "";
  return joinParts([
    isLastRound && `Last turn: ${formatPointsToPass(data, state)}${lastRoundCaveat}.`,
    hasHotDice && "Hot dice!",
    turn.turnPoints > 0 && `Holding ${formatNumber(turn.turnPoints)}.`,
    canFinish && `A bank can reach ${formatNumber(target)}${finishCaveat}.`,
    data.hasExactFinish && `Exactly ${formatNumber(target - player.score)} to go.`,
    isMinimumBinding && `A bank needs ${formatNumber(minimumBank)}.`,
    penalty !== 0 && `A farkle costs ${formatNumber(penalty)}.`,
  ]);
}

/** @param {Turn} turn */
function formatScoreChange({ before, after }) {
  const change = after.score - before.score;
  if (change > 0) return `+${formatNumber(change)}`;
  return change < 0 ? `farkle ${formatNumber(change)}` : "farkle";
}

/** @param {Match} match @param {App} app @param {Turn} turn */
function renderRecentTurn(match, app, turn) {
  const isFarkle = turn.after.score <= turn.before.score;
  const button = createButton(
    "",
    () => app.promptCorrection(turn),
    {},
    renderName(match.displayNames[turn.playerIndex]),
    createElement("span", { "data-danger": isFarkle }, formatScoreChange(turn)),
    createElement("b", {}, formatNumber(turn.after.score)),
  );
  return createElement("li", {}, button);
}

/**
 * One row for each round, preceded by the starting scores if any is nonzero.
 * @type {GameView["renderScoreRows"]}
 */
function renderFarkleScoreRows(match, app) {
  const turns = listFinishedTurns(match);
  const { players } = match.states[0];
  const columns = players.map((_, playerIndex) =>
    turns
      .filter((turn) => turn.playerIndex === playerIndex)
      .map((turn) => createTextButton(formatScoreChange(turn), () => app.promptCorrection(turn))),
  );
  const rows = columns[0].map((_, roundIndex) => [
    `Turn ${roundIndex + 1}`,
    ...columns.map((column) => column[roundIndex]),
  ]);
  if (players.every((player) => player.score === 0)) return rows;
  const startCells = players.map((player) =>
    createTextButton(formatNumber(player.score), () => app.editPlayers()),
  );
  return [["Before", ...startCells], ...rows];
}

/** @param {FarkleData} data @returns {GameView} */
export function createFarkleView(data) {
  return {
    renderStartFields: (start) => renderFarkleStartFields(data, start),
    renderMoves: renderFarkleMoves,
    renderScoreRows: renderFarkleScoreRows,
    formatTurnStatus: (match) => formatFarkleStatus(data, match),

    renderBoard(match, app) {
      const recentTurns = listFinishedTurns(match).slice(-RECENT_TURN_COUNT).reverse();
      if (recentTurns.length === 0) {
        const finishRule = data.ruleDescriptions.at(-1)?.[1];
        return createElement("p.hint", {}, `${finishRule}.`);
      }
      const items = recentTurns.map((turn) => renderRecentTurn(match, app, turn));
      const label = "The latest turns. Choose one to correct it";
      return createElement("ol.recent-turns", { "aria-label": label }, items);
    },

    renderRoll({ moves, saved, state }) {
      // A new id for each step replaces the element, which restarts its animation.
      const attributes = { id: `roll-${moves.length}`, "data-animated": saved.practice };
      return createElement("div.dice-tray", attributes, renderDice(state.turn.dice));
    },

    renderScoreOnlyButtons(match, app) {
      // If scoring dice are displayed, the farkle occurred in a later roll that was not entered.
      const hasDice = Boolean(match.state.turn.dice);
      const playFarkle = () =>
        hasDice ? app.playScoreOnlyMove(FARKLE_MOVE.id) : app.playStep(FARKLE_MOVE.id);
      return createElement(
        "div.button-row",
        {},
        createTextButton("Score only", () => showBankDialog(data, match, app)),
        createButton(".danger", playFarkle, { "data-move": !hasDice && FARKLE_MOVE.id }, "Farkle"),
      );
    },

    formatPlayerStatus({ stateCode }) {
      const { farkleCount, isOnBoard } = data.modes[stateCode];
      const farkleNote = farkleCount > 0 && formatCount(farkleCount, "farkle");
      return joinParts([!isOnBoard && "no bank yet", farkleNote], ", ");
    },

    formatTurnResult({ kind, points }, before, after) {
      if (kind === "bank") {
        return `banked ${formatNumber(points)}, and has ${formatNumber(after.score)}.`;
      }
      const penalty = before.score - after.score;
      return joinParts([
        kind === "bust" ? "passed the target: bust!" : "farkled!",
        penalty !== 0 && `The third in a row costs ${formatNumber(penalty)}.`,
      ]);
    },
  };
}
