// Scroll to the URL's fragment, and highlight the search match that its `mark` parameter names.
//
// This script dispatches two custom events for tables.js: "typeset" on the window once MathJax has
// finished, and "reveal" on an element that must be scrolled into view.
{
  /**
   * Highlight the first occurrence of `phrase` in `block`, and return the element where it starts.
   * @param {Element} block @param {string} phrase
   */
  const highlightPhrase = (block, phrase) => {
    // Both offsets are relative to the current text node.
    let startOffset = (block.textContent ?? "").indexOf(phrase);
    if (startOffset < 0) return null;
    let endOffset = startOffset + phrase.length;
    const range = new Range();
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node && endOffset > 0; node = walker.nextNode()) {
      const length = node.textContent?.length ?? 0;
      if (startOffset >= 0 && startOffset < length) range.setStart(node, startOffset);
      if (endOffset <= length) range.setEnd(node, endOffset);
      startOffset -= length;
      endOffset -= length;
    }
    if (CSS.highlights) CSS.highlights.set("found", new Highlight(range));
    return range.startContainer.parentElement;
  };

  // The browser scrolls to the fragment too early: formulas and tables change height afterwards.
  const scrollToTarget = () => {
    const target = document.querySelector(":target");
    if (!target) return;
    for (const details of document.querySelectorAll("details")) {
      if (details.contains(target)) details.open = true;
    }
    const phrase = new URLSearchParams(location.search).get("mark");
    const element = (phrase && highlightPhrase(target, phrase)) || target;
    // A recorded value is centered, so that the code cell above it is visible too.
    const block = target.matches(".value") ? "center" : "start";
    element.scrollIntoView({ behavior: "instant", block, inline: "nearest" });
    element.dispatchEvent(new Event("reveal", { bubbles: true }));
  };

  addEventListener("hashchange", scrollToTarget);
  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    dispatchEvent(new Event("typeset"));
    // After Back or a reload, the browser restores the previous scroll position.
    const [navigation] = performance.getEntriesByType("navigation");
    const isScrollRestored =
      navigation instanceof PerformanceNavigationTiming && navigation.type !== "navigate";
    if (!isScrollRestored) scrollToTarget();
    document.documentElement.dataset.ready = "";
  });
}
