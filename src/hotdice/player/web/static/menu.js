// The menu, and its dialogs for the rules and the goal.

import { renderName, renderNote } from "./components.js";
import { showScoresDialog } from "./correction-view.js";
import { closeDialog, openDialog } from "./dialog.js";
import { createButton, createElement, createTextButton } from "./dom.js";
import { renderLogButton } from "./downloads.js";
import { describeGoal, listAvailableGoals } from "./goals.js";
import { renderUpdateButton } from "./notices.js";
import { offlineStatus } from "./offline.js";

/** @import { App } from "./app.js" */
/** @import { Match } from "./match.js" */
/** @import { PageData } from "./types.d.ts" */

const KEYBOARD_HELP =
  "With a keyboard: 1 to 6 enter dice, or keep those that may be tapped. Backspace erases a die, " +
  "Enter presses the marked button, Ctrl+Z undoes, and Ctrl+Y redoes.";

/** @param {PageData} data */
function showRulesDialog({ rulesName, ruleDescriptions }) {
  const rows = ruleDescriptions.map(([label, description]) => [
    createElement("dt", {}, label),
    createElement("dd", {}, description),
  ]);
  const subtitle = createElement("p", {}, renderName(rulesName));
  openDialog("The rules", subtitle, createElement("dl", {}, rows));
}

/** @param {PageData} data */
export const renderRulesButton = (data) =>
  createTextButton("The rules", () => showRulesDialog(data));

/** @param {Match} match @param {App} app */
function showGoalDialog({ game, saved }, app) {
  const playerCount = saved.players.length;
  const buttons = listAvailableGoals(game, playerCount).map((goal) => {
    const isCurrent = goal.id === saved.goal;
    const selectGoal = () => (isCurrent ? closeDialog() : app.setGoal(goal.id));
    const label = createElement(
      "span",
      {},
      createElement("b", {}, goal.name),
      createElement("small", {}, describeGoal(goal, playerCount)),
    );
    return createButton(".option", selectGoal, { "aria-pressed": `${isCurrent}` }, label);
  });
  const note = renderNote("Every turn stays, and is judged again for the new goal.");
  openDialog("What should the advice aim for?", buttons, note);
}

/** @param {Match} match @param {App} app */
export function showMenu(match, app) {
  const { game, goal, saved } = match;
  const playerCount = saved.players.length;
  const hasOtherGoals = listAvailableGoals(game, playerCount).length > 1;
  const goalName = createElement("b", {}, `${goal.name}. `);
  openDialog(
    "Menu",
    createElement("p", {}, goalName, describeGoal(goal, playerCount)),
    hasOtherGoals && createTextButton("Change the goal", () => showGoalDialog(match, app)),
    createTextButton("Correct a turn", () => showScoresDialog(match, app)),
    createTextButton("Change names or starting scores", () => app.editPlayers()),
    renderRulesButton(game.data),
    renderLogButton(match),
    createTextButton("New game", () => app.promptNewGame()),
    offlineStatus.hasUpdate && renderUpdateButton(),
    offlineStatus.isCached &&
      renderNote("This page is kept on this device, and opens with no network."),
    createElement("p.muted.keyboard-help", {}, KEYBOARD_HELP),
  );
}
