// Text utilities: format numbers, names, dice and moves for the screen and for screen readers.

/** @import { Goal, Move } from "./types.d.ts" */

/** Indexed by the number of decimals. */
const NUMBER_FORMATS = [0, 1, 2, 3].map(
  (decimals) =>
    new Intl.NumberFormat("en-US", {
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
    }),
);

const MAX_DISPLAY_NAME_LENGTH = 20; // code points

/** @param {string} text */
const hasNonzeroDigit = (text) => /[1-9]/.test(text);

/**
 * Format `number` with thousands separators. A value that rounds to zero has no minus sign.
 * @param {number} number
 */
export function formatNumber(number, decimals = 0) {
  const text = NUMBER_FORMATS[decimals].format(Math.abs(number));
  return number < 0 && hasNonzeroDigit(text) ? `−${text}` : text;
}

/** @param {number} count @param {string} singular */
export const formatCount = (count, singular, plural = `${singular}s`) =>
  `${count} ${count === 1 ? singular : plural}`;

/** @param {string} text */
export const capitalizeText = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Join the truthy elements of `parts`.
 * @param {unknown[]} parts
 */
export const joinParts = (parts, separator = " ") => parts.filter(Boolean).join(separator);

/**
 * Elide the middle of each long name. Names that then collide get the player's number as a suffix.
 * @param {string[]} names
 */
export function abbreviateNames(names) {
  const shortNames = names.map((name) => {
    const codePoints = [...name];
    if (codePoints.length <= MAX_DISPLAY_NAME_LENGTH) return name;
    return `${codePoints.slice(0, 8).join("")}…${codePoints.slice(-7).join("")}`;
  });
  return shortNames.map((name, playerIndex) => {
    const isDuplicate = shortNames.indexOf(name) !== shortNames.lastIndexOf(name);
    return isDuplicate ? `${name} (${playerIndex + 1})` : name;
  });
}

/**
 * Wrap `text` in Unicode directional isolates if it may be right-to-left, so that it cannot reorder
 * the surrounding sentence. The right-to-left scripts start at U+0590.
 * @param {string} text
 */
export const isolateBidiText = (text) => (/[^ -\u058f]/.test(text) ? `\u2068${text}\u2069` : text);

/**
 * Separate the digits, so that a screen reader does not read "115" as one number.
 * @param {string} dice
 */
export const formatDice = (dice) => [...dice].join(" ");

/**
 * Return the faces of `dice` at `dieIndices`, in the order of `dice`.
 * @param {string} dice @param {number[]} dieIndices
 */
export const selectFaces = (dice, dieIndices) =>
  [...dice].filter((_, index) => dieIndices.includes(index)).join("");

/**
 * Return the move's description for a screen reader.
 * @param {Move} move
 */
export const formatSpokenMove = ({ description, keep }) =>
  description.replace(keep, formatDice(keep));

/**
 * Format `value` in the goal's unit. A probability becomes a percentage.
 * @param {Goal} goal @param {number} value
 */
export const formatValue = ({ unit }, value, decimals = 2) =>
  unit === "chance" ? `${formatNumber(100 * value, decimals)}%` : formatNumber(value, decimals);

/** @param {Goal} goal @param {number} value */
export function formatSignedValue(goal, value, decimals = 2) {
  const text = formatValue(goal, value, decimals);
  return value > 0 && hasNonzeroDigit(text) ? `+${text}` : text;
}

/**
 * Format a positive `loss`. One that rounds to zero becomes "under 0.01".
 * @param {Goal} goal @param {number} loss
 */
export function formatLoss(goal, loss) {
  const text = formatValue(goal, loss);
  return hasNonzeroDigit(text) ? text : `under ${text.replace(".00", ".01")}`;
}

/** @param {Goal} goal @param {number} loss */
export const formatLossWithUnit = (goal, loss) =>
  `${formatLoss(goal, loss)} ${goal.unit === "chance" ? "in chance" : goal.unit}`;
