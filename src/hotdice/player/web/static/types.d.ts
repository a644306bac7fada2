// The data that Python exports, the game model, and the format of a saved game.
//
// A set of dice is a string of digits, such as "11346". It is sorted, except in a saved step, which
// keeps the order of entry. A multidimensional table is a flat array in row-major order.

import type { App } from "./app.js";
import type { Match } from "./match.js";

// Exported data

/** A compressed table. `PackedTable` in packing.py describes the encoding. */
export interface PackedTable {
  resolution: number;
  lags: number[];
  planeCount: number;
  base64: string;
}

/** The decoded tables, by name. */
export type Tables = Record<string, Float64Array>;

/** The objective that the advice optimizes. */
export interface Goal {
  /** The value of the command's `--goal` option. */
  id: string;
  /** The unit of its values. "turns" is minimized, and "chance" is a win probability. */
  unit: "points" | "turns" | "chance";
  /** A move whose action value is within this distance of the optimum counts as optimal. */
  tieTolerance: number;
  name: string;
  description: string;
  /** Present if the rule set does not support this goal. */
  unavailableReason?: string;
}

export interface PageData {
  game: "farkle" | "yahtzee";
  /** The display name of the game, such as "Yatzy". */
  title: string;
  rulesName: string;
  rulesSummary: string;
  /** A label and a description for each rule. */
  ruleDescriptions: [string, string][];
  /** The `localStorage` key of the saved game. */
  storageKey: string;
  /** The line that declares the rule set in a log. */
  logHeader: string;
  goals: Goal[];
  tables: Record<string, PackedTable>;
}

/** A Farkle player's state between turns, apart from the score. Banking resets it to mode 0. */
export interface FarkleMode {
  /** The number of consecutive farkles. */
  farkleCount: number;
  /** False until the first bank, if the rules have an opening minimum. */
  isOnBoard: boolean;
  minimumBank: number;
  farklePenalty: number;
  modeAfterFarkle: number;
  /** The state index of this mode at `minimumScore`. Each further score unit adds 1. */
  firstStateIndex: number;
}

/**
 * The legal keeps of all rolls, as a prefix tree. A node represents a set of keeps: its own and
 * those of its ancestors. The best keep of a set thus costs one comparison with the parent's best.
 */
export interface KeepTree {
  /** At [dice rolled - 1]. */
  farkleProbabilities: number[];
  /** At [dice rolled - 1]: the exclusive end of the range of nodes for that number of dice. */
  nodeEnds: number[];
  /** At [node]; -1 for a root. A parent precedes its children. */
  parents: number[];
  /** At [node]: the probability of a roll whose legal keeps are exactly the node's set. */
  probabilities: number[];
  /** At [node]: the keep's next state, as an offset into a [turn total, dice left - 1] table. */
  nextStateOffsets: number[];
}

/**
 * If the goal "win" is available, `tables` has:
 * - `winLogOdds` at [current player's state index, opponent's state index];
 * - if `hasLastTurn`, `reachLogProbabilities` at [n]: the logarithm of the maximum probability of
 *   banking at least n score units in one turn.
 */
export interface FarkleData extends PageData {
  diceCount: number;
  /** Every score is a multiple of this number of points. */
  scoreUnit: number;
  target: number;
  minimumScore: number;
  hasExactFinish: boolean;
  hasLastTurn: boolean;
  /** At [dice left - 1]. */
  canBank: boolean[];
  modes: FarkleMode[];
  /** The legal keeps of each roll, in descending order of points. */
  keepsByRoll: Record<string, [keep: string, points: number, diceLeft: number][]>;
  /** The turn total, in score units, above which the solver assumes a bank. */
  truncationDepth: number;
  keepTree: KeepTree;
  /** At [state index]: the minimum expected number of turns to reach `target`. */
  expectedTurns: number[];
}

export interface Box {
  id: string;
  name: string;
  isUpper: boolean;
}

/** One way to fill a Yahtzee box. */
export interface Entry {
  box: string;
  points: number;
  extraBonus: number;
  description: string;
  /** Added to the upper total. */
  upperPoints: number;
  /** XORed into the scorecard mask. */
  maskToggle: number;
}

/**
 * In a scorecard mask, bit i is set if `boxes[i]` is open, and the next higher bit is set if the
 * Yahtzee box has a nonzero score. `tables` has:
 * - `jokerCases` at [mask, the face of five of a kind or else 0]: the case of the joker rule;
 * - `entryIndices` at [joker case, box, roll]: an index into `entries`, or -1 if illegal;
 * - `valueColumns` at [mask's upper-box bits, upper total capped at `upperThreshold`];
 * - `stateValues` at [mask's other bits, value column]: the expected remaining score.
 */
export interface YahtzeeData extends PageData {
  boxes: Box[];
  upperThreshold: number;
  upperBonus: number;
  /** Every multiset of at most five dice, in descending order of size. The rolls come first. */
  diceSets: string[];
  /** At [dice set - number of rolls, face - 1]: the dice set with that face added. */
  diceSetSuccessors: number[];
  /** At [roll]: the dice sets that it contains, starting with the roll itself. */
  keepsByRoll: number[][];
  entries: Entry[];
  /** The number of columns of `stateValues`. */
  valueColumnCount: number;
}

// Game model

/** A player's state between turns. */
export interface PlayerState {
  score: number;
  /** In Farkle, an index into `modes`. In Yahtzee, the scorecard mask. */
  stateCode: number;
  /** Yahtzee only. */
  upperTotal: number;
  /** Yahtzee only: the points by box id, and the sum of the extra bonuses under "extra". */
  boxScores: Record<string, number>;
}

/** The state within a turn. */
export interface TurnState {
  /** The dice to decide on, including `keptDice`. Empty while a roll is awaited. */
  dice: string;
  /** Yahtzee only: the dice of the last keep. */
  keptDice: string;
  /** The number of dice in the awaited roll, or in the roll just made. */
  diceLeft: number;
  /** Farkle only: the points accumulated in this turn. */
  turnPoints: number;
  rollCount: number;
}

/** Immutable. Two states belong to the same turn if they share the same `players` array. */
export interface GameState {
  players: PlayerState[];
  /** An index into `players`. */
  currentPlayer: number;
  turn: TurnState;
  isOver: boolean;
}

/** An action of the Markov decision process. */
export interface Move {
  /** Identifies the move in a saved game. */
  id: string;
  /** The text for the screen and for the log. */
  description: string;
  /** "roll" continues the turn. Every other kind ends it. */
  kind: "roll" | "bank" | "bust" | "farkle" | "box";
  keep: string;
  /** In Farkle, the turn total after the move. In Yahtzee, the points written in the box. */
  points: number;
  diceLeft: number;
  entry?: Entry;
}

/** `loss` is the regret: the distance from the optimal action value, or 0 for a tie. */
export type RankedMove = Move & { actionValue: number; loss: number };

/** A computation that yields periodically, so that it can be time-sliced between input events. */
export type Task<Result> = Generator<undefined, Result>;

/** The optimal values of one turn, in the goal's unit. */
export interface TurnSolution {
  /** The value before the first roll. */
  stateValue: number;
  getActionValue(move: Move, turn: TurnState): number;
}

/** The raw form fields that give a player's state when a game in progress is joined. */
export type StartFields = Record<string, string>;

/** The rules and the solver of one game. */
export interface Game {
  data: PageData;
  initialTurn: TurnState;
  /** Throws a RangeError if `start` describes an impossible state. */
  parsePlayer(start: StartFields): PlayerState;
  /** Return a warning for each legal but implausible feature of the starting states. */
  listStartWarnings(players: PlayerState[], names: string[]): string[];
  /** Return the keywords that describe `player` in a log's `@player` line. */
  getLogKeywords(player: PlayerState): object;
  /** Return the first player from `startIndex` on who has a turn, or -1 if the game is over. */
  findNextPlayer(players: PlayerState[], startIndex: number): number;
  /** Return the indices of the winners of a finished game. */
  findWinners(state: GameState): number[];
  /** Return the legal moves for `state.turn.dice`. Their order breaks ties in a ranking. */
  listLegalMoves(state: GameState): Move[];
  /** Return the legal move that the saved `moveId` denotes. */
  findLegalMove(state: GameState, moveId: string): Move | undefined;
  /** Return the move `moveId` if it can end the turn without a roll having been entered. */
  findScoreOnlyMove(state: GameState, moveId: string): Move | undefined;
  /** Return the reason why a correction has made `moveId` illegal. */
  explainIllegalMove(state: GameState, moveId: string): string;
  /** Return the turn state after a move of kind "roll". */
  continueTurn(turn: TurnState, move: Move): TurnState;
  /** Return the player's state after a move of any other kind. */
  finishTurn(player: PlayerState, move: Move, goal: Goal): PlayerState;
  solveTurn(state: GameState, goal: Goal): Task<TurnSolution>;
  /** For the goal "win": estimate each player's win probability, with `players[0]` to move. */
  estimateWinProbabilities?(players: PlayerState[]): number[];
}

// Saved games. These property names are stored in users' browsers, and must not change.

/**
 * A roll or a move. Its values are saved so that a review need not solve every turn again. After a
 * correction they are absent until they have been recomputed in the background.
 */
export interface Step {
  /** The step id: the dice rolled, or a move's id. */
  do: string;
  /** The optimal value after the step, in the goal's unit. */
  value?: number;
  /** In the first step of a turn: the optimal value before it. */
  from?: number;
  /** In a roll: the id of the best move. */
  best?: string;
}

export interface Setup {
  /** Whether the page rolls the dice, and hides the advice until the move is made. */
  practice: boolean;
  /** The goal's id. */
  goal: string;
  players: { name: string; start: StartFields }[];
}

/** A turn that a correction has removed from the game, and that is waiting to be replayed. */
export interface PendingTurn {
  /** The player's index. */
  seat: number;
  /** The step ids. In an unfinished turn, the last one can be a partial roll. */
  steps: string[];
  /** The description of the move that ended the turn; empty if the turn is unfinished. */
  words: string;
}

/** A change to a saved game, which undoes or redoes one edit. */
export interface Patch {
  /** The description of the edit. */
  words: string;
  /** The number of leading steps that stay. */
  kept: number;
  /** The steps that replace the rest. */
  steps: Step[];
  /** The fields to overwrite. */
  fields: Partial<Pick<SavedGame, "goal" | "players" | "held" | "typed">>;
  /** The dice, if the edit entered a roll. */
  thrown?: string;
  /** Whether the edit entered a partial roll. */
  isTyping?: boolean;
}

/** Version 1 has no `held`, `undo` or `redo`. */
export interface SavedGame extends Setup {
  version: number;
  /** The seed of a practice game's dice. */
  seed: number;
  steps: Step[];
  /** The partial roll: the dice entered so far. */
  typed: string;
  /** The pending turns, in playing order. */
  held: PendingTurn[];
  /** The undo stack. */
  undo: Patch[];
  /** The redo stack. */
  redo: Patch[];
}

/** The state of the setup form. Its `goal` is empty until the user selects one. */
export interface Draft extends Setup {
  /** Whether the form shows the fields for joining a game in progress. */
  joining: boolean;
  /** Whether the form edits the players of the current game, instead of starting a new game. */
  mending: boolean;
  /** The validation error message. */
  fault: string;
  /** The settings of the previous game, whose goal can be the default. */
  last?: { goal: string; practice: boolean; isAlone: boolean };
}

// Views

/** Content for an element. Arrays are flattened, and falsy values are skipped. */
export type Child = Node | string | false | null | undefined | Child[];

/** The parts of the user interface that differ between the games. */
export interface GameView {
  /** Render the form fields for joining a game. They write their values into `start`. */
  renderStartFields(start: StartFields): Child;
  /** Render the area between the players' scores and the control panel. */
  renderBoard(match: Match, app: App): Child;
  /** Render the dice of a complete roll. */
  renderRoll(match: Match, app: App): Child;
  /** Render the buttons for the legal moves. */
  renderMoves(match: Match, app: App): Child;
  /** Render the buttons that end a turn without entering its dice. */
  renderScoreOnlyButtons(match: Match, app: App): Child;
  /** Return the rows of the score table: a label, and then one cell for each player. */
  renderScoreRows(match: Match, app: App): Child[][];
  /** Return the caption under a player's score. */
  formatPlayerStatus(player: PlayerState): string;
  /** Return the status line of the current turn. */
  formatTurnStatus(match: Match): string;
  /** Return the text that follows the player's name after `move` has ended a turn. */
  formatTurnResult(move: Move, before: PlayerState, after: PlayerState): string;
  /** Handle a digit key that is pressed while a complete roll is displayed. */
  handleDigitKey?(match: Match, app: App, face: string): void;
}
