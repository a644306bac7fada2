// One game from its start: its steps, the state before each step, and the value after it.

import { abbreviateNames } from "./format.js";
import { isGoalApproximate } from "./goals.js";
import { generateRoll } from "./random.js";
import { computeLoss, rankMoves } from "./ranking.js";

/** @import { Game, GameState, Goal, Move, PlayerState, RankedMove } from "./types.d.ts" */
/** @import { SavedGame, Step, Task, TurnSolution } from "./types.d.ts" */

/**
 * One turn of a match.
 * @typedef {object} Turn
 * @property {number} playerIndex
 * @property {number} number counted from 1, over the turns of this player
 * @property {number} firstStepIndex
 * @property {number} lastStepIndex inclusive
 * @property {PlayerState} before
 * @property {PlayerState} after
 * @property {boolean} isFinished
 */

/**
 * @typedef {object} SolverProgress
 * @property {PlayerState[]} players identifies the turn, by reference
 * @property {Task<TurnSolution>} task
 * @property {TurnSolution} [solution] set once `task` has finished
 */

export const MAX_PLAYERS = 8;

/** Every prefix of this roll scores in Farkle. */
const SAMPLE_ROLL = "115234";

/**
 * Return whether `stepId` denotes dice, and not a move.
 * @param {string} stepId
 */
export const isDiceString = (stepId) => /^[1-6]+$/.test(stepId);

/** @param {GameState} state */
const isTurnStart = (state) => state.turn.rollCount === 0;

/**
 * Split the steps of `match` into turns.
 * @param {Match} match
 * @returns {Turn[]}
 */
export function listTurns({ states, moves }) {
  const firstStepIndices = [...moves.keys()].filter((index) => isTurnStart(states[index]));
  const turnCounts = states[0].players.map(() => 0);
  return firstStepIndices.map((firstStepIndex, turnIndex) => {
    const endIndex = firstStepIndices[turnIndex + 1] ?? moves.length;
    const playerIndex = states[firstStepIndex].currentPlayer;
    const before = states[firstStepIndex].players[playerIndex];
    const after = states[endIndex].players[playerIndex];
    turnCounts[playerIndex] += 1;
    return {
      playerIndex,
      number: turnCounts[playerIndex],
      firstStepIndex,
      lastStepIndex: endIndex - 1,
      before,
      after,
      isFinished: before !== after,
    };
  });
}

/** @param {Match} match */
export const listFinishedTurns = (match) => listTurns(match).filter((turn) => turn.isFinished);

/** @param {Turn} turn */
export const listStepIndices = ({ firstStepIndex, lastStepIndex }) =>
  Array.from({ length: lastStepIndex - firstStepIndex + 1 }, (_, step) => firstStepIndex + step);

export class Match {
  /**
   * The state before each step, followed by the current state.
   * @type {GameState[]}
   */
  states = [];
  /**
   * The move of each step; undefined for a roll.
   * @type {(Move | undefined)[]}
   */
  moves = [];
  /**
   * The players' names, abbreviated for a small screen.
   * @type {string[]}
   */
  displayNames = [];
  /**
   * The most recently requested turn.
   * @type {SolverProgress | undefined}
   */
  #solverCache;
  /** @type {{ state: GameState, moves: RankedMove[] } | undefined} */
  #rankingCache;
  /** @type {Task<void> | undefined} */
  #evaluationTask;

  /**
   * Replay `saved`, which the match then updates in place. Throws a RangeError for an illegal step.
   * @param {Game} game @param {SavedGame} saved
   */
  constructor(game, saved) {
    this.game = game;
    this.saved = saved;
    this.replaceSteps(0, saved.steps);
  }

  /** The current state. */
  get state() {
    return this.states[this.states.length - 1];
  }

  get goal() {
    return /** @type {Goal} */ (this.game.data.goals.find(({ id }) => id === this.saved.goal));
  }

  get isApproximate() {
    return isGoalApproximate(this.goal, this.saved.players.length);
  }

  /** Whether every step has its value. */
  get isEvaluated() {
    return this.saved.steps.every((step) => step.value !== undefined);
  }

  /** The index of the current turn's first step, which is also the index of its first state. */
  get turnStartIndex() {
    return this.states.findLastIndex(isTurnStart);
  }

  /** @param {number} playerIndex */
  getPlayerName(playerIndex) {
    return this.saved.players[playerIndex].name;
  }

  /**
   * Replace the steps from `startIndex` on with `newSteps`. If `startIndex` is 0, the initial state
   * is rebuilt from `saved.players`.
   * @param {number} startIndex @param {Step[]} newSteps
   */
  replaceSteps(startIndex, newSteps = []) {
    const { game, saved } = this;
    if (startIndex === 0) {
      const players = saved.players.map(({ start }) => game.parsePlayer(start));
      this.states = [this.#startTurn(players, 0)];
      this.displayNames = abbreviateNames(saved.players.map(({ name }) => name));
    }
    this.states.length = startIndex + 1;
    this.moves.length = startIndex;
    saved.steps = saved.steps.slice(0, startIndex);
    this.#evaluationTask = undefined;
    for (const step of newSteps) this.appendStep(step);
  }

  /**
   * Return the transition that `stepId` causes from `state`, or undefined if the step is illegal.
   * @param {GameState} state @param {string} stepId
   * @returns {{ nextState: GameState, move?: Move } | undefined}
   */
  computeTransition(state, stepId) {
    const { game } = this;
    const { players, currentPlayer, turn } = state;
    if (state.isOver) return undefined;

    const isCompleteRoll = isDiceString(stepId) && stepId.length === turn.diceLeft;
    if (!turn.dice && isCompleteRoll) {
      const dice = [...turn.keptDice, ...stepId].sort().join("");
      return { nextState: { ...state, turn: { ...turn, dice, rollCount: turn.rollCount + 1 } } };
    }

    const move = turn.dice
      ? game.findLegalMove(state, stepId)
      : game.findScoreOnlyMove(state, stepId);
    if (!move) return undefined;
    if (move.kind === "roll") {
      return { nextState: { ...state, turn: game.continueTurn(turn, move) }, move };
    }
    const updatedPlayer = game.finishTurn(players[currentPlayer], move, this.goal);
    const updatedPlayers = players.with(currentPlayer, updatedPlayer);
    const nextState = this.#startTurn(updatedPlayers, (currentPlayer + 1) % players.length);
    return { nextState, move };
  }

  /**
   * Append `step` without evaluating it, and return its move.
   * @param {Step} step
   */
  appendStep(step) {
    const transition = this.computeTransition(this.state, step.do);
    if (!transition) {
      throw new RangeError(`illegal step: id=${step.do}, index=${this.moves.length}`);
    }
    this.states.push(transition.nextState);
    this.moves.push(transition.move);
    this.saved.steps.push(step);
    return transition.move;
  }

  /**
   * Append and evaluate the step `stepId`, and then any forced step: the farkle after a roll that
   * does not score, or the next roll of a practice game.
   * @param {string} stepId
   */
  playStep(stepId) {
    const solution = this.getSolution();
    const move = this.appendStep({ do: stepId });
    this.#evaluateStep(this.moves.length - 1, solution);
    if (!move && this.getRankedMoves()[0].kind === "farkle") this.playStep("farkle");
    else if (move?.kind === "roll" && this.saved.practice) this.playStep(this.getPracticeRoll());
  }

  /** Return the next roll of a practice game. */
  getPracticeRoll() {
    const turnNumber = this.states.filter(isTurnStart).length;
    const { rollCount, diceLeft } = this.state.turn;
    return generateRoll(this.saved.seed, turnNumber, rollCount, diceLeft);
  }

  /**
   * Continue to solve the turn of `state` for about `budgetMs`. Return its solution if complete.
   * @param {number} budgetMs
   */
  advanceSolver(budgetMs, state = this.state) {
    if (this.#solverCache?.players !== state.players) {
      this.#solverCache = { players: state.players, task: this.game.solveTurn(state, this.goal) };
    }
    const cache = this.#solverCache;
    const deadline = performance.now() + budgetMs;
    while (!cache.solution && performance.now() < deadline) {
      cache.solution = cache.task.next().value;
    }
    return cache.solution;
  }

  /** Return the solution of the turn of `state`. Blocks until the turn is solved. */
  getSolution(state = this.state) {
    return /** @type {TurnSolution} */ (this.advanceSolver(Infinity, state));
  }

  /** Return the legal moves of `state`, best first. */
  getRankedMoves(state = this.state) {
    if (this.#rankingCache?.state === state) return this.#rankingCache.moves;
    return this.#updateRanking(state, this.getSolution(state));
  }

  /**
   * Continue to evaluate the steps that have no value, for about `budgetMs`.
   * @param {number} budgetMs
   */
  advanceEvaluation(budgetMs) {
    const deadline = performance.now() + budgetMs;
    while (!this.isEvaluated && performance.now() < deadline) {
      this.#evaluationTask ??= this.#evaluateNextTurn();
      if (this.#evaluationTask.next().done) this.#evaluationTask = undefined;
    }
  }

  /**
   * Return whether the step at `stepIndex` is a move that the player chose after a roll.
   * @param {number} stepIndex
   */
  isDecision(stepIndex) {
    return Boolean(this.states[stepIndex].turn.dice) && this.moves[stepIndex]?.kind !== "farkle";
  }

  /**
   * Return the loss of the move at `stepIndex`. A move that was entered without dice has no loss.
   * @param {number} stepIndex
   */
  getLoss(stepIndex) {
    if (!this.states[stepIndex].turn.dice) return 0;
    const bestValue = Number(this.saved.steps[stepIndex - 1].value);
    const actionValue = Number(this.saved.steps[stepIndex].value);
    return computeLoss(this.goal, bestValue, actionValue);
  }

  /**
   * Return the optimal alternative to the move at `stepIndex`, as saved with the preceding roll.
   * @param {number} stepIndex
   */
  findBestMove(stepIndex) {
    const bestMoveId = this.saved.steps[stepIndex - 1].best;
    return this.game.listLegalMoves(this.states[stepIndex]).find(({ id }) => id === bestMoveId);
  }

  /** Return a copy of this match that is awaiting a move. It shares the solved turn. */
  cloneWithSampleRoll() {
    const clone = new Match(this.game, { ...this.saved });
    clone.states = [...this.states];
    clone.#solverCache = this.#solverCache;
    const { dice, diceLeft } = clone.state.turn;
    if (!dice) clone.playStep(SAMPLE_ROLL.slice(0, diceLeft));
    return clone;
  }

  /** @param {GameState} state @param {TurnSolution} solution */
  #updateRanking(state, solution) {
    this.#rankingCache = { state, moves: rankMoves(this.game, this.goal, state, solution) };
    return this.#rankingCache.moves;
  }

  /**
   * Evaluate the first step that has no value, and the rest of its turn.
   * @returns {Task<void>}
   */
  *#evaluateNextTurn() {
    let stepIndex = this.saved.steps.findIndex((step) => step.value === undefined);
    const firstState = this.states[stepIndex];
    const solution = yield* this.game.solveTurn(firstState, this.goal);
    while (stepIndex < this.moves.length && this.states[stepIndex].players === firstState.players) {
      this.#evaluateStep(stepIndex, solution);
      stepIndex += 1;
    }
  }

  /**
   * Write the values of the step at `stepIndex` into the saved game.
   * @param {number} stepIndex @param {TurnSolution} solution
   */
  #evaluateStep(stepIndex, solution) {
    const step = this.saved.steps[stepIndex];
    const move = this.moves[stepIndex];
    const state = this.states[stepIndex];
    if (isTurnStart(state)) step.from = solution.stateValue;
    if (move) {
      step.value = solution.getActionValue(move, state.turn);
    } else {
      const [bestMove] = this.#updateRanking(this.states[stepIndex + 1], solution);
      step.value = bestMove.actionValue;
      step.best = bestMove.id;
    }
  }

  /**
   * Return the state in which the first player from `startIndex` on begins a turn, or the terminal
   * state.
   * @param {PlayerState[]} players @param {number} startIndex
   * @returns {GameState}
   */
  #startTurn(players, startIndex) {
    const nextPlayer = this.game.findNextPlayer(players, startIndex);
    const isOver = nextPlayer < 0;
    const currentPlayer = isOver ? startIndex : nextPlayer;
    return { players, currentPlayer, turn: this.game.initialTurn, isOver };
  }
}
