// The entry point of a Farkle page.

import { startApp } from "./app.js";
import { createFarkleGame } from "./farkle.js";
import { createFarkleView } from "./farkle-view.js";
import { loadPageData } from "./unpack.js";

/** @import { FarkleData, Tables } from "./types.d.ts" */

/** @param {{ data: FarkleData, tables: Tables }} pageData */
function startFarkle({ data, tables }) {
  startApp(createFarkleGame(data, tables), createFarkleView(data));
}

loadPageData().then(startFarkle);
