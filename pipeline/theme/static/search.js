// Full-text search of the site. Matches in headings rank first, then prose, and then code.
{
  /** @typedef {{ item: HTMLElement, score: number }} SearchResult */

  const EXPANDED_RESULT_COUNT = 3; // for each page; further results are collapsed
  const CONTEXT_LENGTH = 90; // characters on each side of a match
  const SCORES_BY_KIND = { heading: 20, prose: 10, code: 0 };
  const EXACT_PHRASE_BONUS = 5;
  const MIN_STEM_LENGTH = 3;
  /** Words with these prefixes are treated as synonyms. */
  const PROBABILITY_PREFIXES = "(?:probab|chance|odds|likel)";
  const stemmer = new Stemmer();

  /**
   * Return a pattern for any word with the same stem, so that "jokers" matches "joker".
   * @param {string} word
   */
  const buildWordPattern = (word) => {
    if (new RegExp(`^${PROBABILITY_PREFIXES}`, "i").test(word)) {
      return `${PROBABILITY_PREFIXES}\\p{L}*`;
    }
    // A stem is not always a prefix of its word: that of "strategy" is "strategi".
    const stem = stemmer.stemWord(word.toLowerCase());
    let prefixLength = 0;
    while (prefixLength < stem.length && stem[prefixLength] === word[prefixLength]?.toLowerCase()) {
      prefixLength += 1;
    }
    const prefix = prefixLength < MIN_STEM_LENGTH ? word : word.slice(0, prefixLength);
    return `${prefix}\\p{L}*`;
  };

  /**
   * Compile `phrase` to a tolerant regular expression. "10500" matches "10,500", and "5/216" does
   * not match "15/216". A decimal matches as a prefix, so "254.58" matches "254.5896".
   * @param {string} phrase
   */
  const compileQuery = (phrase) => {
    const body = phrase
      .replace(/(?<=\d),(?=\d{3})/g, "") // remove thousands separators
      .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&") // escape metacharacters
      .replace(/(?<=\d)(?=\d)/g, ",?") // allow thousands separators
      .replace(/(?<=\p{L})-(?=\p{L})/gu, " ") // split hyphenated words
      .replace(/\p{L}+/gu, buildWordPattern)
      .replace(/[-−–]/g, "[-−–]")
      .replace(/['’]/g, "['’]")
      .replace(/\s+/g, "[-\\s|]+"); // the index separates table cells with "|"
    let leftBoundary = "";
    if (/^\p{L}/u.test(phrase)) leftBoundary = "(?<!\\p{L})";
    if (/^\d/.test(phrase)) leftBoundary = "(?<!\\d[.,]?)";
    const hasFinalInteger = /\d$/.test(phrase) && !/\.\d+$/.test(phrase);
    const rightBoundary = hasFinalInteger ? "(?!\\d|,\\d{3})" : "";
    return new RegExp(leftBoundary + body + rightBoundary, "iu");
  };

  /** @param {string} tagName @param {(Node | string)[]} children */
  const createElement = (tagName, ...children) => {
    const element = document.createElement(tagName);
    element.append(...children);
    return element;
  };

  /**
   * Render the match with its context, which is extended to word boundaries.
   * @param {string} text @param {RegExpExecArray} match
   */
  const renderExcerpt = (text, match) => {
    const matchEnd = match.index + match[0].length;
    const excerptStart =
      match.index > CONTEXT_LENGTH ? text.lastIndexOf(" ", match.index - CONTEXT_LENGTH) + 1 : 0;
    const excerptEnd = `${text} `.indexOf(" ", Math.min(matchEnd + CONTEXT_LENGTH, text.length));
    return [
      (excerptStart > 0 ? "… " : "") + text.slice(excerptStart, match.index),
      createElement("mark", match[0]),
      text.slice(matchEnd, excerptEnd) + (excerptEnd < text.length ? " …" : ""),
    ];
  };

  /**
   * Return the blocks of one page that contain every word, by descending score. Ties keep their
   * order in the page.
   * @param {(typeof searchIndex)[number]} indexEntry
   * @param {RegExp} phraseRegex @param {RegExp[]} wordRegexes
   */
  const searchPage = ({ page, title, blocks }, phraseRegex, wordRegexes) => {
    /** @param {string} text */
    const hasAllWords = (text) => wordRegexes.every((regex) => regex.test(text));
    /** @type {SearchResult[]} */
    const results = [];
    let sectionTitle = "";
    for (const [anchor, markup, kind] of blocks) {
      // In `markup`, inline code is between backticks.
      const text = markup.replaceAll("`", "");
      const isHeading = kind === "heading";
      if (isHeading) sectionTitle = text === title ? "" : text;
      if (!hasAllWords(text)) continue;
      const phraseMatch = phraseRegex.exec(text);
      const match = phraseMatch ?? wordRegexes[0].exec(text);
      if (!match) continue;

      const isInCode = !hasAllWords(markup.replace(/`.*?`/g, " "));
      let score = SCORES_BY_KIND[isInCode ? "code" : kind];
      if (phraseMatch) score += EXACT_PHRASE_BONUS;
      if (isHeading) score += match[0].length / text.length;

      const link = createElement("a", ...renderExcerpt(text, match));
      link.setAttribute("href", `${page}?mark=${encodeURIComponent(match[0])}#${anchor}`);
      const caption = createElement("small", isHeading ? "" : sectionTitle);
      results.push({ item: createElement("li", link, caption), score });
    }
    return results.sort((a, b) => b.score - a.score);
  };

  /**
   * Return the pages that have a result, by descending best score. Ties keep the index's order.
   * @param {string} phrase
   */
  const searchSite = (phrase) => {
    const phraseRegex = compileQuery(phrase);
    const wordRegexes = phrase.split(/\s+/).map(compileQuery);
    return searchIndex
      .map((entry) => ({
        title: entry.title,
        results: searchPage(entry, phraseRegex, wordRegexes),
      }))
      .filter(({ results }) => results.length > 0)
      .sort((a, b) => b.results[0].score - a.results[0].score);
  };

  /** @param {string} phrase @param {number} resultCount */
  const formatSummary = (phrase, resultCount) => {
    if (resultCount === 0) return `No page has "${phrase}".`;
    const subject = /\s/.test(phrase) ? "all of these words" : `"${phrase}"`;
    if (resultCount === 1) return `One place has ${subject}.`;
    return `${resultCount} places have ${subject}.`;
  };

  /** @param {string} rawQuery @param {HTMLElement} container */
  const renderResults = (rawQuery, container) => {
    container.replaceChildren();
    const phrase = rawQuery.replace(/["“”`]/g, "").trim();
    if (!phrase) return;
    const pages = searchSite(phrase);
    const resultCount = pages.reduce((total, { results }) => total + results.length, 0);
    container.append(createElement("p", formatSummary(phrase, resultCount)));
    for (const { title, results } of pages) {
      const items = results.map(({ item }) => item);
      const expandedItems = items.slice(0, EXPANDED_RESULT_COUNT);
      const collapsedItems = items.slice(EXPANDED_RESULT_COUNT);
      container.append(createElement("h2", title.replaceAll("`", "")));
      container.append(createElement("ul", ...expandedItems));
      if (collapsedItems.length > 0) {
        const summary = createElement("summary", `${collapsedItems.length} more`);
        container.append(createElement("details", summary, createElement("ul", ...collapsedItems)));
      }
    }
  };

  const queryInput = document.querySelector("input#query");
  const resultsContainer = document.getElementById("search-results");
  if (queryInput instanceof HTMLInputElement && resultsContainer) {
    queryInput.value = new URLSearchParams(location.search).get("q") ?? "";
    queryInput.addEventListener("input", () => {
      history.replaceState(null, "", `?q=${encodeURIComponent(queryInput.value)}`);
      renderResults(queryInput.value, resultsContainer);
    });
    renderResults(queryInput.value, resultsContainer);
  }
}
