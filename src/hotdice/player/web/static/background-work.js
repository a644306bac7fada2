// Work that runs between input events, in time slices, so that the advice is ready when needed.

import { createElement } from "./dom.js";
import { formatAnnouncement } from "./feedback.js";
import { renderPlayScreen } from "./play-screen.js";

/** @import { App } from "./app.js" */
/** @import { Match } from "./match.js" */

const TIME_SLICE_MS = 15;
/** Lets the browser paint the new screen before the first slice. */
const START_DELAY_MS = 30;

export class BackgroundScheduler {
  #app;
  #timerId = 0;
  #isWarmedUp = false;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** Cancel any scheduled slice, and schedule a new one. Call this after every render. */
  scheduleWork() {
    clearTimeout(this.#timerId);
    this.#timerId = setTimeout(() => this.#runTimeSlice(), START_DELAY_MS);
  }

  /** In order of priority: solve the current turn, evaluate corrected turns, and warm up. */
  #runTimeSlice() {
    const { match } = this.#app;
    if (!match) return;
    const { isOver } = match.state;
    if (!isOver && !match.advanceSolver(TIME_SLICE_MS)) {
      this.#timerId = setTimeout(() => this.#runTimeSlice());
    } else if (!match.isEvaluated) {
      match.advanceEvaluation(TIME_SLICE_MS);
      // Only the summary screen displays the recomputed values.
      if (match.isEvaluated && isOver) this.#app.render();
      else this.#timerId = setTimeout(() => this.#runTimeSlice());
    } else if (!isOver && !this.#isWarmedUp) {
      this.#timerId = setTimeout(() => this.#warmUpRenderer(match));
    }
  }

  /**
   * Lay out the advice for a sample roll in a hidden element. The first such layout takes twice as
   * long as later ones, because the browser must compile the code and load the symbol fonts.
   * @param {Match} match
   */
  #warmUpRenderer(match) {
    this.#isWarmedUp = true;
    const sampleMatch = match.cloneWithSampleRoll();
    const screen = renderPlayScreen(sampleMatch, this.#app);
    const container = createElement("div", { inert: true }, screen);
    Object.assign(container.style, { position: "fixed", visibility: "hidden" });
    document.body.append(container);
    container.getBoundingClientRect(); // Forces a layout.
    container.remove();
    formatAnnouncement(sampleMatch, this.#app.view);
  }
}
