// The application state and the commands that change it. A command first synchronizes with other
// tabs, then changes the state, saves it, and renders the page again.

import { moveFocus, renderPage, setAnnouncement } from "./app-view.js";
import { BackgroundScheduler } from "./background-work.js";
import { confirmNewGame, confirmReplaceSave, confirmSetupWarnings } from "./confirmations.js";
import { showTurnDialog } from "./correction-view.js";
import { closeDialog } from "./dialog.js";
import { installDoubleTapFilter, markScreenChanged } from "./double-tap.js";
import { cancelCorrection, enterStep, reopenTurn, updateGoal, updateSetup } from "./edits.js";
import { formatAnnouncement } from "./feedback.js";
import { formatDice, selectFaces } from "./format.js";
import { handleShortcut } from "./keyboard.js";
import { registerServiceWorker } from "./offline.js";
import { rankMoves } from "./ranking.js";
import { createMatch, deserializeMatch } from "./saved-game.js";
import {
  createDraft,
  createEditDraft,
  deserializeDraft,
  listSetupWarnings,
  parseDraft,
} from "./setup-draft.js";
import { GameStorage } from "./storage.js";
import {
  canRedo,
  canUndo,
  eraseFromLastRoll,
  getErasableDice,
  redoEdit,
  undoEdit,
} from "./undo.js";

/** @import { Match, Turn } from "./match.js" */
/** @import { Draft, Game, GameView, Setup } from "./types.d.ts" */

export class App {
  /** @type {Match | undefined} */
  match;
  /**
   * The setup form, while it is displayed.
   * @type {Draft | undefined}
   */
  draft;
  /** The text of a saved game that could not be deserialized, or "". */
  unreadableSave = "";
  /**
   * A match that another tab has overwritten. Its log can still be downloaded.
   * @type {Match | undefined}
   */
  overwrittenMatch;
  /**
   * The indices of the dice that the user has selected to keep; null before any selection.
   * @type {number[] | null}
   */
  selectedDieIndices = null;
  /** Describes the last edit. Empty after an ordinary step. */
  editMessage = "";
  #scheduler = new BackgroundScheduler(this);

  /** @param {Game} game @param {GameView} view */
  constructor(game, view) {
    this.game = game;
    this.view = view;
    this.storage = new GameStorage(game.data.storageKey);
    this.#loadSavedGame();
    this.draft = deserializeDraft(this.storage.readDraft(), this.match?.saved);
    if (!this.match) this.draft ??= createDraft();
  }

  /** The match, unless the setup form is displayed instead. */
  get displayedMatch() {
    return this.draft ? undefined : this.match;
  }

  /** @param {string} [focusId] the element to focus; pass it whenever the screen changes */
  render(focusId) {
    renderPage(this);
    if (focusId) moveFocus(focusId);
    this.#scheduler.scheduleWork();
  }

  // Storage

  /** Load the saved game if it has changed in the storage, and return whether it had. */
  #loadSavedGame() {
    const json = this.storage.readGameIfChanged();
    if (!json) return false;
    const previousMatch = this.match;
    try {
      this.match = deserializeMatch(this.game, json);
      this.unreadableSave = "";
    } catch {
      this.match = undefined;
      this.unreadableSave = json;
    }
    if (previousMatch?.moves.length) {
      // The random seed identifies a game.
      const isDifferentGame = previousMatch.saved.seed !== this.match?.saved.seed;
      if (isDifferentGame || this.storage.hasWriteFailed) this.overwrittenMatch = previousMatch;
    }
    return true;
  }

  /** Load and display any change that another tab has saved. Return whether there was one. */
  syncFromStorage() {
    if (!this.#loadSavedGame()) return false;
    if (this.match) this.draft = undefined;
    else if (!this.draft || this.draft.mending) this.draft = createDraft();
    this.selectedDieIndices = null;
    this.editMessage = "";
    closeDialog();
    this.render();
    setAnnouncement("The game was changed in another tab, and shows as it is there.");
    return true;
  }

  discardOverwrittenMatch() {
    this.overwrittenMatch = undefined;
    this.render("prompt");
  }

  /**
   * Apply `edit`, and commit the result. It is dropped if another tab has changed the game, because
   * the user chose it on a stale screen.
   * @param {(match: Match) => string | void} edit may return a message for the user
   */
  #applyEdit(edit, focusId = "prompt") {
    if (this.syncFromStorage() || !this.match) return;
    this.editMessage = edit(this.match) ?? "";
    this.storage.writeGame(this.match.saved);
    this.storage.writeDraft(undefined);
    this.selectedDieIndices = null;
    closeDialog();
    this.render(focusId);
    setAnnouncement(formatAnnouncement(this.match, this.view, this.editMessage));
  }

  // Rolls and moves

  /** @param {string} stepId the dice of a complete roll, or a move's id */
  playStep(stepId) {
    this.#applyEdit((match) => enterStep(match, stepId));
  }

  /**
   * Replace any steps of the current turn with a move that needs no dice.
   * @param {string} moveId
   */
  playScoreOnlyMove(moveId) {
    this.#applyEdit((match) => enterStep(match, moveId, { restartTurn: true }));
  }

  /** Roll the dice of a practice game. */
  rollDice() {
    this.#applyEdit((match) => enterStep(match, match.getPracticeRoll()));
  }

  /**
   * Append `face` to the partial roll, and play the roll if that completes it.
   * @param {string} face
   */
  enterDie(face) {
    if (!this.match) return;
    const dice = this.match.saved.typed + face;
    if (dice.length === this.match.state.turn.diceLeft) this.playStep(dice);
    else this.#setPartialRoll(dice);
  }

  eraseDie() {
    if (!this.match || !getErasableDice(this.match)) return;
    const partialRoll = this.match.saved.typed;
    if (!partialRoll) {
      this.#applyEdit(eraseFromLastRoll);
      return;
    }
    this.#setPartialRoll(partialRoll.slice(0, -1));
    // A double tap must not go on to erase from the previous turn.
    if (partialRoll.length === 1) markScreenChanged();
  }

  /**
   * Unlike `#applyEdit`, this leaves the focus on the keypad.
   * @param {string} dice
   */
  #setPartialRoll(dice) {
    if (this.syncFromStorage() || !this.match) return;
    this.match.saved.typed = dice;
    this.storage.writeGame(this.match.saved);
    this.render();
    setAnnouncement(formatDice(dice) || "No dice entered.");
  }

  /**
   * @param {number[]} dieIndices
   * @param {string} [focusId] passed for keyboard input, whose selection is also announced
   */
  selectDice(dieIndices, focusId) {
    this.selectedDieIndices = dieIndices;
    this.render(focusId);
    if (focusId && this.match) {
      const keep = selectFaces(this.match.state.turn.dice, dieIndices);
      setAnnouncement(`Keeping ${formatDice(keep) || "none"}.`);
    }
  }

  // Undo and corrections

  /** @param {string} [focusId] the Undo button passes its own id, so that it can be repeated */
  undo(focusId) {
    if (this.match && canUndo(this.match.saved)) this.#applyEdit(undoEdit, focusId);
  }

  /** @param {string} [focusId] the Redo button passes its own id, so that it can be repeated */
  redo(focusId) {
    if (this.match && canRedo(this.match.saved)) this.#applyEdit(redoEdit, focusId);
  }

  /**
   * Open the dialog that offers to correct `turn`.
   * @param {Turn} turn
   */
  promptCorrection(turn) {
    if (!this.match) return;
    showTurnDialog(this.match, turn, (stepIndex) =>
      this.#applyEdit((match) => reopenTurn(match, turn, stepIndex)),
    );
  }

  cancelCorrection() {
    this.#applyEdit(cancelCorrection);
  }

  /** @param {string} goalId */
  setGoal(goalId) {
    this.#applyEdit((match) => updateGoal(match, goalId));
  }

  // The setup form

  /** Ask for confirmation, and then open the form for a new game. */
  promptNewGame() {
    const { match } = this;
    if (match) confirmNewGame(match, () => this.#setDraft(createDraft(match.saved)));
  }

  /** Open the form for the names and starting scores of the current game. */
  editPlayers() {
    if (this.match) this.#setDraft(createEditDraft(this.match.saved));
  }

  closeForm() {
    this.#setDraft(undefined);
  }

  /** @param {Draft | undefined} draft */
  #setDraft(draft) {
    this.draft = draft;
    this.storage.writeDraft(draft);
    closeDialog();
    this.render("prompt");
  }

  /**
   * Apply `changes` to the open form, and clear its validation error.
   * @param {Partial<Draft>} changes @param {string} [focusId]
   */
  updateDraft(changes, focusId) {
    if (!this.draft) return;
    Object.assign(this.draft, { fault: "" }, changes);
    this.storage.writeDraft(this.draft);
    this.render(focusId);
  }

  /** @param {Draft} draft */
  submitDraft(draft) {
    if (this.syncFromStorage()) return;
    try {
      const setup = parseDraft(this.game, draft);
      const applySetup = () => (draft.mending ? this.#setPlayers(setup) : this.#startMatch(setup));
      const warnings = listSetupWarnings(this.game, setup);
      if (warnings.length > 0) confirmSetupWarnings(warnings, applySetup);
      else applySetup();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      draft.fault = error.message;
      this.render("submit-setup");
    }
  }

  /** @param {Setup} setup */
  #setPlayers({ players }) {
    this.draft = undefined;
    this.#applyEdit((match) => updateSetup(match, "players", players));
  }

  /** @param {Setup} setup */
  #startMatch(setup) {
    const replaceMatch = () => {
      if (this.unreadableSave) this.storage.writeBackup(this.unreadableSave);
      this.match = createMatch(this.game, setup);
      this.draft = undefined;
      this.unreadableSave = "";
      this.#applyEdit(() => {}); // An empty edit saves and displays the new match.
    };
    if (this.unreadableSave) confirmReplaceSave(this.unreadableSave, replaceMatch);
    else replaceMatch();
  }
}

/** @param {Game} game @param {GameView} view */
export function startApp(game, view) {
  const app = new App(game, view);
  installDoubleTapFilter();
  addEventListener("keydown", (event) => handleShortcut(app, event));
  // A suspended tab can miss "storage" events.
  for (const eventType of ["storage", "pageshow", "focus"]) {
    addEventListener(eventType, () => app.syncFromStorage());
  }
  // For the tests and the browser's console.
  Reflect.set(globalThis, "hotdice", { game, rankMoves });
  app.render();
  registerServiceWorker(() => app.render());
}
