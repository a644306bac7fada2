// The entry point of a Yahtzee page.

import { startApp } from "./app.js";
import { loadPageData } from "./unpack.js";
import { createYahtzeeGame } from "./yahtzee.js";
import { createYahtzeeView } from "./yahtzee-view.js";

/** @import { Tables, YahtzeeData } from "./types.d.ts" */

/** @param {{ data: YahtzeeData, tables: Tables }} pageData */
function startYahtzee({ data, tables }) {
  startApp(createYahtzeeGame(data, tables), createYahtzeeView(data, tables));
}

loadPageData().then(startYahtzee);
