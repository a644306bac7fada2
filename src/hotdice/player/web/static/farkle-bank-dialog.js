// The dialog that banks a Farkle score without dice.

import { openDialog } from "./dialog.js";
import { createElement, createTextButton } from "./dom.js";
import { getMaximumBank, getMaximumRollScore, getMinimumBank } from "./farkle-rules.js";
import { formatNumber, isolateBidiText } from "./format.js";
import { renderScoreOnlyNote } from "./move-buttons.js";

/** @import { App } from "./app.js" */
/** @import { Match } from "./match.js" */
/** @import { FarkleData } from "./types.d.ts" */

/** A move id has at most seven digits. */
const MAX_BANK_INPUT = 9_999_999;

/** @param {FarkleData} data @param {Match} match @param {App} app */
export function showBankDialog(data, match, app, initialText = "") {
  const { players, currentPlayer } = match.state;
  const input = createElement("input", {
    type: "number",
    inputmode: "numeric",
    required: true,
    autofocus: true,
    value: initialText,
    min: getMinimumBank(data, players[currentPlayer]),
    max: Math.min(getMaximumBank(data, players[currentPlayer]), MAX_BANK_INPUT),
    step: data.scoreUnit,
  });

  /** @param {Event} event */
  function handleSubmit(event) {
    event.preventDefault();
    const points = Number(/** @type {HTMLInputElement} */ (input).value);
    const isImplausible = points > Math.min(getMaximumRollScore(data), data.target);
    if (isImplausible) confirmLargeBank(data, match, app, points);
    else app.playScoreOnlyMove(`bank ${points}`);
  }

  const form = createElement(
    "form.stack",
    { onsubmit: handleSubmit },
    createElement("label.field", {}, "Points banked", input),
    createElement("button.primary", {}, "Bank"),
    renderScoreOnlyNote(match),
  );
  openDialog(`${isolateBidiText(match.displayNames[currentPlayer])}'s score`, form);
}

/** @param {FarkleData} data @param {Match} match @param {App} app @param {number} points */
function confirmLargeBank(data, match, app, points) {
  const reason =
    points > data.target
      ? `The whole game goes to ${formatNumber(data.target)}.`
      : `The best single throw scores ${formatNumber(getMaximumRollScore(data))}.`;
  const editPoints = () => showBankDialog(data, match, app, `${points}`);
  const bankPoints = () => app.playScoreOnlyMove(`bank ${points}`);
  openDialog(
    `${formatNumber(points)} in one turn?`,
    createElement("p", {}, reason),
    createTextButton("No, change it", editPoints, ".primary"),
    createTextButton(`Yes, bank ${formatNumber(points)}`, bankPoints),
  );
}
