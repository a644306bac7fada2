// The in-browser checks of test_browser.py. Each `check...` function returns a list of error messages.
{
  /** @typedef {{ left: number, right: number }} Interval */

  const MAX_UNFILTERED_ROWS = 20;
  const MIN_FORMULA_PIXELS_PER_EX = 3.8;
  const article = document.querySelector("article") ?? document.body;

  /** @param {string} selector @param {Element} root */
  const queryAll = (selector, root = article) =>
    /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

  /**
   * Return the start of the text of `node`, to identify it in a message.
   * @param {Node} node
   */
  const describeNode = (node) => `"${node.textContent?.trim().replace(/\s+/g, " ").slice(0, 40)}"`;

  /** @param {Element} element */
  const getBounds = (element) => element.getBoundingClientRect();

  const waitForPaint = () =>
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

  /**
   * Return whether the center of `element` is in the viewport, and not covered by another element.
   * @param {Element} element
   */
  const isUnobscured = (element) => {
    const { x, y, width, height } = getBounds(element);
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };

  /**
   * Return each visible number and formula, with its parent element and its rectangles.
   * @param {Element} root
   */
  const findVisibleNumbers = (root) => {
    const numbers = queryAll("mjx-container > svg", root).map((svg) => ({
      element: /** @type {HTMLElement} */ (svg.parentElement),
      rectangles: [getBounds(svg)],
    }));
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const range = new Range();
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const element = node.parentElement;
      if (!element || element.closest("mjx-container")) continue;
      for (const match of node.textContent?.matchAll(/\d(?:[\d.,/]*\d)?/g) ?? []) {
        range.setStart(node, match.index);
        range.setEnd(node, match.index + match[0].length);
        numbers.push({ element, rectangles: [...range.getClientRects()] });
      }
    }
    return numbers.filter(({ element }) => element.checkVisibility({ opacityProperty: true }));
  };

  /**
   * Return the horizontal interval in which the content of `element` must lie: the intersection of
   * its enclosing cells and clipping ancestors, less any sticky row header.
   * @param {Element} element @param {Map<Element, Interval>} cache which must contain the body
   * @returns {Interval}
   */
  const computeClipInterval = (element, cache) => {
    let interval = cache.get(element);
    if (interval) return interval;
    interval = computeClipInterval(element.parentElement ?? document.body, cache);
    if (element.matches("td, th") || getComputedStyle(element).overflowX !== "visible") {
      const rowHeader =
        element.matches("td + td, th + th") && element.parentElement?.firstElementChild;
      const isHeaderSticky = rowHeader && getComputedStyle(rowHeader).left === "0px";
      const stickyEdge = isHeaderSticky ? getBounds(rowHeader).right : 0;
      const { left, right } = getBounds(element);
      interval = {
        left: Math.max(interval.left, left, stickyEdge),
        right: Math.min(interval.right, right),
      };
    }
    cache.set(element, interval);
    return interval;
  };

  /** @param {Element} root */
  const checkClippedNumbers = (root = article) => {
    /** @type {Map<Element, Interval>} */
    const cache = new Map();
    cache.set(document.body, { left: 0, right: document.documentElement.clientWidth });
    return findVisibleNumbers(root).flatMap(({ element, rectangles }) => {
      const interval = computeClipInterval(element, cache);
      const isClipped = rectangles.some(
        ({ left, right }) => left < interval.left - 1 || right > interval.right + 1,
      );
      return isClipped ? [`${describeNode(element)} is cut or overprints its neighbour`] : [];
    });
  };

  /**
   * A table that scrolls horizontally must have scroll buttons, keep its row headers in view, and
   * display each column at some scroll position.
   * @param {HTMLElement} wrapper
   */
  const checkScrollingTable = async (wrapper) => {
    const controls = wrapper.previousElementSibling;
    const buttons = controls?.checkVisibility() ? controls.querySelectorAll("button") : [];
    const [leftButton, rightButton] = buttons;
    if (!rightButton) return [`${describeNode(wrapper)} scrolls with no sign of it`];
    const errors = [];
    const headers = queryAll("th", wrapper);
    const neverDisplayed = new Set(headers);
    wrapper.scrollIntoView({ block: "center" });
    for (const button of [rightButton, leftButton]) {
      for (let clickCount = 0; clickCount < headers.length; clickCount++) {
        for (const header of headers) if (!header.matches(".cut")) neverDisplayed.delete(header);
        errors.push(...checkClippedNumbers(wrapper));
        if (!isUnobscured(headers[0])) errors.push(`${describeNode(wrapper)} loses its row names`);
        if (button.disabled) break;
        button.click();
        await waitForPaint();
      }
    }
    for (const header of neverDisplayed) {
      errors.push(`the column ${describeNode(header)} is hidden at every scroll position`);
    }
    return errors;
  };

  /**
   * A table's header must not overlap its first row, and must stay in view if the table is tall.
   * @param {HTMLElement} table @param {HTMLElement} wrapper
   */
  const checkStickyHeader = (table, wrapper) => {
    const [header] = queryAll("th", table);
    if (!header?.checkVisibility()) return []; // The list layout repeats the headers in each row.
    const rows = queryAll("tbody tr", table);
    const errors = [];
    wrapper.scrollIntoView({ block: "start" });
    if (getBounds(header).bottom > getBounds(rows[0]).top + 1 && getBounds(table).top > 100) {
      errors.push(`the header of ${describeNode(table)} covers a row`);
    }
    if (getBounds(table).height > innerHeight) {
      rows.at(-2)?.scrollIntoView({ block: "end" });
      if (!isUnobscured(header)) errors.push(`${describeNode(table)} loses its header`);
      wrapper.scrollTop = 0;
    }
    return errors;
  };

  const checkTables = async () => {
    const errors = [];
    for (const table of queryAll("table")) {
      const wrapper = /** @type {HTMLElement} */ (table.parentElement);
      const hasOverflow = wrapper.scrollWidth > wrapper.clientWidth + 1;
      if (hasOverflow) errors.push(...(await checkScrollingTable(wrapper)));
      errors.push(...checkStickyHeader(table, wrapper));
    }
    return errors;
  };

  /**
   * A long table must have a filter that displays only the matching rows.
   * @param {HTMLElement} table
   */
  const checkFilter = (table) => {
    const rows = queryAll("tbody tr", table);
    if (rows.length <= MAX_UNFILTERED_ROWS) return [];
    let toolbar = table.parentElement?.previousElementSibling;
    if (toolbar?.matches(".table-sign")) toolbar = toolbar.previousElementSibling;
    const input = toolbar?.querySelector("input");
    if (!input) return [`${describeNode(table)} has no filter`];

    /** @param {string} query */
    const filterRows = (query) => {
      input.value = query;
      input.dispatchEvent(new Event("input"));
      return rows.filter((row) => row.checkVisibility());
    };
    const lastRow = rows[rows.length - 1];
    const lastRowTexts = queryAll("td", lastRow).map((cell) => cell.textContent);
    const matchingRows = filterRows(lastRowTexts.join(" "));
    const isSelective = matchingRows.includes(lastRow) && matchingRows.length < rows.length;
    const canMatchNothing = filterRows("zzzz").length === 0;
    const canReset = filterRows("").length === rows.length;
    const isCorrect = isSelective && canMatchNothing && canReset;
    return isCorrect ? [] : [`the filter of ${describeNode(table)} selects the wrong rows`];
  };

  /** A formula may shrink to fit, but must stay legible. Its `width` attribute is in ex. */
  const checkFormulaSizes = () =>
    queryAll("mjx-container > svg").flatMap((svg) => {
      const pixelsPerEx = getBounds(svg).width / Number.parseFloat(svg.getAttribute("width") ?? "");
      const isTooSmall = svg.checkVisibility() && pixelsPerEx < MIN_FORMULA_PIXELS_PER_EX;
      const formula = describeNode(svg.parentElement ?? svg);
      return isTooSmall ? [`the formula ${formula} is too small to read`] : [];
    });

  /** Click each copy button with the clipboard mocked. Return the copied and the displayed text. */
  const clickCopyButtons = () => {
    const originalExecCommand = document.execCommand;
    const results = queryAll("button.copybtn").map((button) => {
      let copied = "";
      document.execCommand = () => {
        copied = document.querySelector("textarea")?.value ?? "";
        return true;
      };
      button.click();
      const isOutput = Boolean(button.closest(".output"));
      return { copied, isOutput, shown: button.previousElementSibling?.textContent };
    });
    document.execCommand = originalExecCommand;
    return results;
  };

  const expandDetails = async () => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    for (let frame = 0; frame < 3; frame++) await waitForPaint();
  };

  /** Run the checks that depend on the viewport's size. */
  const checkLayout = async () => {
    await expandDetails();
    const hasOverflow = document.body.scrollWidth > document.documentElement.clientWidth;
    const errors = [...checkClippedNumbers(), ...checkFormulaSizes(), ...(await checkTables())];
    if (hasOverflow) errors.push("the page is wider than the screen");
    return [...new Set(errors)];
  };

  /** Run the other checks, and extract the content that test_browser.py checks itself. */
  const inspectContent = async () => {
    await expandDetails();
    const errors = queryAll("table").flatMap(checkFilter);
    for (const image of article.querySelectorAll("img")) {
      image.loading = "eager";
      await image.decode().catch(() => errors.push(`${image.src} does not load`));
      if (!image.alt.includes(" ")) errors.push(`${image.src} has no alt text`);
    }
    for (const marker of queryAll("[data-mjx-error], mjx-container [fill=red]")) {
      errors.push(
        `MathJax cannot typeset ${describeNode(marker.closest("mjx-container") ?? marker)}`,
      );
    }
    for (const code of queryAll("pre, code")) {
      const hasCurlyQuotes = /[“”‘’]/.test(code.textContent ?? "");
      if (hasCurlyQuotes) errors.push(`${describeNode(code)} has curly quotes`);
    }
    const prose = /** @type {Element} */ (article.cloneNode(true));
    for (const element of queryAll("pre, code, mjx-container", prose)) element.remove();
    return {
      errors,
      copies: clickCopyButtons(),
      prose: prose.textContent,
      formulas: queryAll("mjx-container").length,
    };
  };

  /** Return whether the URL's fragment, or its highlighted match, is in view and unobscured. */
  const isTargetInView = () => {
    const target = document.querySelector(":target");
    const block = target?.closest(".value, td, p, div.highlight, div.cell, h1, h2, h3") ?? target;
    if (!target?.checkVisibility() || !block) return false;
    const [match] = CSS.highlights.get("found") ?? [];
    const { x, y } = match instanceof Range ? match.getClientRects()[0] : getBounds(block);
    return block.contains(document.elementFromPoint(x + 6, y + 6));
  };

  Object.assign(window, { pageChecks: { checkLayout, inspectContent, isTargetInView } });
}
