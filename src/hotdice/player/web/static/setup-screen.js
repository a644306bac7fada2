// The setup form, which starts a game or edits the players of the current one.

import { renderNote } from "./components.js";
import { createButton, createElement, createTextButton } from "./dom.js";
import { describeGoal, listAvailableGoals } from "./goals.js";
import { MAX_PLAYERS } from "./match.js";
import { renderRulesButton } from "./menu.js";
import { resolveGoal } from "./setup-draft.js";

/** @import { App } from "./app.js" */
/** @import { Attributes } from "./dom.js" */
/** @import { Child, Draft } from "./types.d.ts" */

const MAX_NAME_LENGTH = 100;

/** The legend of the first fieldset is the screen's focus target. */
const FIRST_LEGEND_ATTRIBUTES = { id: "prompt", tabindex: -1 };

/** @param {string} legend @param {Attributes} legendAttributes @param {Child[]} content */
const renderFieldset = (legend, legendAttributes, ...content) =>
  createElement("fieldset", {}, createElement("legend", legendAttributes, legend), content);

/** @param {string} title @param {string} description @param {Attributes} inputAttributes */
function renderRadioOption(title, description, inputAttributes) {
  const input = createElement("input", { type: "radio", ...inputAttributes });
  const text = [createElement("b", {}, title), createElement("small", {}, description)];
  return createElement("label.option", {}, input, createElement("span", {}, text));
}

/** @param {Draft} draft @param {App} app @param {number} playerIndex */
function renderNameInput(draft, app, playerIndex) {
  const player = draft.players[playerIndex];
  const placeholder = `Player ${playerIndex + 1}`;

  /**
   * Enter moves to the next control. By default, it would submit the incomplete form.
   * @param {KeyboardEvent} event
   */
  function handleKeyDown(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    const candidateIds = [`name-${playerIndex + 1}`, "add-player", "submit-setup"];
    app.render(candidateIds.find((id) => document.getElementById(id)));
  }

  return createElement("input", {
    id: `name-${playerIndex}`,
    value: player.name,
    placeholder,
    "aria-label": `${placeholder}'s name`,
    maxlength: MAX_NAME_LENGTH,
    autocomplete: "off",
    dir: "auto",
    enterkeyhint: "next",
    onkeydown: handleKeyDown,
    oninput: (event) => {
      player.name = event.target.value;
    },
  });
}

/** @param {Draft} draft @param {App} app */
function renderPlayerInputs(draft, app) {
  const { players } = draft;
  const canRemove = players.length > 1 && !draft.mending;
  const items = players.map((player, playerIndex) => {
    const title = `Player ${playerIndex + 1}`;
    const removePlayer = () =>
      app.updateDraft({ players: players.toSpliced(playerIndex, 1) }, "add-player");
    const nameRow = createElement(
      "div.name-row",
      {},
      renderNameInput(draft, app, playerIndex),
      canRemove && createButton("", removePlayer, { "aria-label": `Remove ${title}` }, "✕"),
    );
    const startFields =
      draft.joining &&
      createElement(
        "div.start-fields",
        { role: "group", "aria-label": `${title} so far` },
        app.view.renderStartFields(player.start),
      );
    return createElement("li", {}, nameRow, startFields);
  });
  return createElement("ol.stack", {}, items);
}

/** @param {Draft} draft @param {App} app */
function renderPracticeFieldset(draft, app) {
  /** @param {boolean} practice */
  const getInputAttributes = (practice) => ({
    name: "mode",
    checked: draft.practice === practice,
    oninput: () => app.updateDraft({ practice }),
  });
  return renderFieldset(
    "How will you play?",
    FIRST_LEGEND_ATTRIBUTES,
    renderRadioOption(
      "At the table",
      "Keep the score. Tap in your real dice to see the best move.",
      getInputAttributes(false),
    ),
    renderRadioOption(
      "Practice",
      "The page rolls, and judges each move once you have made it.",
      getInputAttributes(true),
    ),
  );
}

/** @param {Draft} draft @param {App} app */
function renderPlayersFieldset(draft, app) {
  const { players } = draft;
  const joinCheckbox = createElement("input", {
    id: "joining",
    type: "checkbox",
    checked: draft.joining,
    oninput: () => app.updateDraft({ joining: !draft.joining }, "joining"),
  });
  const addPlayer = () =>
    app.updateDraft({ players: [...players, { name: "", start: {} }] }, `name-${players.length}`);
  return renderFieldset(
    "Who plays, in order?",
    {},
    createElement("label.checkbox-field", {}, joinCheckbox, "Join a game in progress"),
    draft.joining && renderNote("Put first the player whose turn is next."),
    renderPlayerInputs(draft, app),
    players.length < MAX_PLAYERS &&
      createButton("", addPlayer, { id: "add-player" }, "Add a player"),
  );
}

/** @param {Draft} draft @param {App} app */
function renderGoalFieldset(draft, app) {
  const { game } = app;
  const playerCount = draft.players.length;
  const availableGoals = listAvailableGoals(game, playerCount);
  const selectedGoal = resolveGoal(game, draft);
  const options = game.data.goals.map((goal) => {
    const isAvailable = availableGoals.includes(goal);
    const unavailableNote = goal.unavailableReason
      ? `Not under these rules: ${goal.unavailableReason}.`
      : "Needs two or more players.";
    const description = isAvailable ? describeGoal(goal, playerCount) : unavailableNote;
    return renderRadioOption(goal.name, description, {
      name: "goal",
      checked: goal === selectedGoal,
      disabled: !isAvailable,
      oninput: () => app.updateDraft({ goal: goal.id }),
    });
  });
  return renderFieldset("What should the advice aim for?", {}, options);
}

/** @param {Draft} draft @param {App} app */
function renderFieldsets(draft, app) {
  if (draft.mending) {
    return renderFieldset(
      "Names, and the scores before the first turn here",
      FIRST_LEGEND_ATTRIBUTES,
      renderNote("Every turn entered since then stays."),
      renderPlayerInputs(draft, app),
    );
  }
  return [
    renderPracticeFieldset(draft, app),
    renderPlayersFieldset(draft, app),
    renderGoalFieldset(draft, app),
  ];
}

/** @param {Draft} draft @param {App} app */
export function renderSetupScreen(draft, app) {
  const submitButton = createElement(
    "button.primary",
    { id: "submit-setup", disabled: !resolveGoal(app.game, draft) },
    draft.mending ? "Save the changes" : "Start the game",
  );
  const backButton = app.match && createTextButton("Back to the game", () => app.closeForm());
  const controlPanel = createElement(
    "div.control-panel",
    {},
    createElement("p.form-error", { role: "alert" }, draft.fault),
    submitButton,
    createElement("div.button-row", {}, backButton, renderRulesButton(app.game.data)),
  );
  /** @type {Attributes} */
  const attributes = {
    id: "setup",
    "aria-label": draft.mending ? "The players" : "A new game",
    // The inputs have already updated `draft` when their event bubbles up to the form.
    oninput: () => app.storage.writeDraft(draft),
    onsubmit: (event) => {
      event.preventDefault();
      app.submitDraft(draft);
    },
  };
  const body = createElement("div.scroll-area.stack", {}, renderFieldsets(draft, app));
  return createElement("form.setup", attributes, body, controlPanel);
}
