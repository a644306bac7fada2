// Small components that several screens use.

import { createElement } from "./dom.js";
import { capitalizeText, formatDice } from "./format.js";

/** @import { Child, Move } from "./types.d.ts" */

/**
 * Render a user-supplied name, isolated so that right-to-left text cannot reorder its surroundings.
 * @param {string} name
 */
export const renderName = (name) => createElement("bdi", {}, name);

/** @param {Child[]} content */
export const renderNote = (...content) => createElement("p.muted", {}, content);

/** @param {string} face "0" is an empty slot */
export const renderDie = (face, classSelector = "") =>
  createElement(`span.die${classSelector}`, { "data-face": face });

/**
 * Render `dice` as a group that a screen reader announces as one image.
 * @param {string} dice
 */
export function renderDice(dice) {
  const dieElements = [...dice].map((face) => renderDie(face));
  return createElement("span.dice", { role: "img", "aria-label": formatDice(dice) }, dieElements);
}

/**
 * Render the move's description, with the digits of its keep replaced by dice.
 * @param {Move} move
 * @returns {Child}
 */
export function renderMoveDescription({ description, keep }) {
  if (!keep) return description;
  const keepStart = description.indexOf(keep);
  const keepEnd = keepStart + keep.length;
  return [description.slice(0, keepStart), renderDice(keep), description.slice(keepEnd)];
}

/**
 * Render the move's description with an initial capital.
 * @param {Move} move
 */
export const renderMoveLabel = (move) =>
  renderMoveDescription({ ...move, description: capitalizeText(move.description) });
