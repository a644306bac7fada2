// Properties of the goals, which are the objectives that the advice optimizes.

/** @import { Game, Goal } from "./types.d.ts" */

const APPROXIMATION_NOTE =
  "With three or more players this advice is approximate: it estimates the later game from the " +
  "solved game for each pair of players.";

/** @param {Game} game @param {number} playerCount */
export const listAvailableGoals = (game, playerCount) =>
  game.data.goals.filter(
    (goal) => !goal.unavailableReason && (goal.id !== "win" || playerCount > 1),
  );

/**
 * Return 1 if `goal` is maximized, and -1 if it is minimized.
 * @param {Goal} goal
 */
export const getGoalSign = (goal) => (goal.unit === "turns" ? -1 : 1);

/** @param {Goal} goal @param {number} playerCount */
export const isGoalApproximate = (goal, playerCount) => goal.id === "win" && playerCount > 2;

/** @param {Goal} goal @param {number} playerCount */
export const describeGoal = (goal, playerCount) =>
  isGoalApproximate(goal, playerCount)
    ? `${goal.description} ${APPROXIMATION_NOTE}`
    : goal.description;
