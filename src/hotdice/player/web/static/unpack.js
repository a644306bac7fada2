// Load the data that Python embedded in the page.

/** @import { PackedTable, PageData, Tables } from "./types.d.ts" */

/**
 * Decode and decompress zlib data.
 * @param {string} base64
 */
async function decompressBase64(base64) {
  const binary = atob(base64);
  const compressed = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) compressed[index] = binary.charCodeAt(index);
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Invert `pack_table` of packing.py.
 * @param {PackedTable} packedTable
 */
async function unpackTable({ resolution, lags, planeCount, base64 }) {
  const bytes = await decompressBase64(base64);
  const size = bytes.length / planeCount;

  // Merge the byte planes, and decode the zigzag encoding.
  const integers = new Int32Array(size);
  for (let index = 0; index < size; index++) {
    let zigzag = 0;
    for (let plane = 0; plane < planeCount; plane++) {
      zigzag |= bytes[plane * size + index] << (8 * plane);
    }
    integers[index] = (zigzag >>> 1) ^ -(zigzag & 1);
  }

  // Decode the delta encoding.
  for (const lag of lags) {
    for (let index = lag; index < size; index++) integers[index] += integers[index - lag];
  }

  const table = new Float64Array(size);
  for (let index = 0; index < size; index++) table[index] = integers[index] * resolution;
  return table;
}

/**
 * The entry point knows whether `data` is `FarkleData` or `YahtzeeData`.
 * @returns {Promise<{ data: any, tables: Tables }>}
 */
export async function loadPageData() {
  /** @type {PageData} */
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  /** @type {Tables} */
  const tables = {};
  for (const [name, packedTable] of Object.entries(data.tables)) {
    tables[name] = await unpackTable(packedTable);
  }
  return { data, tables };
}
