// The dice of a practice game. The generator is counter-based: a roll depends only on the seed and
// on its position in the game, so undoing a move cannot change the dice that follow.

const COUNTERS_PER_TURN = 4096;
const COUNTERS_PER_ROLL = 6;

/**
 * Hash `seed` and `counter` to a face from 1 to 6, with the 32-bit finalizer of MurmurHash3.
 * @param {number} seed @param {number} counter
 */
function generateDie(seed, counter) {
  let hash = (seed + Math.imul(counter, 0x9e3779b9)) | 0;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  const uniform = ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
  return 1 + Math.floor(uniform * 6);
}

/**
 * @param {number} seed
 * @param {number} turnNumber counted from 1, over the turns of all players
 * @param {number} rollIndex counted from 0, within the turn
 * @param {number} diceCount
 */
export function generateRoll(seed, turnNumber, rollIndex, diceCount) {
  const firstCounter = COUNTERS_PER_TURN * turnNumber + COUNTERS_PER_ROLL * rollIndex;
  const faces = Array.from({ length: diceCount }, (_, index) =>
    generateDie(seed, firstCounter + index),
  );
  return faces.join("");
}
