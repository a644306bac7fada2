// Fit each table to the page's width without clipping a number, and add a filter to long tables.
// find.js describes the custom events "typeset" and "reveal".
{
  const MAX_UNFILTERED_ROWS = 20;
  /** A column counts as clipped if it overflows by more than this. */
  const CLIP_TOLERANCE_PX = 2;
  const COLUMN_MARGIN_PX = 16;

  /**
   * @template {keyof HTMLElementTagNameMap} TagName
   * @param {TagName} tagName @param {object} properties
   */
  const createElement = (tagName, properties = {}) => {
    const element = document.createElement(tagName);
    Object.assign(element, properties);
    return element;
  };

  /**
   * Convert to lowercase, remove thousands separators, and replace minus signs with hyphens.
   * @param {string} text
   */
  const normalizeText = (text) =>
    text
      .toLowerCase()
      .replace(/(?<=\d),(?=\d)/g, "")
      .replaceAll("−", "-");

  /**
   * Return the terms that a row must all contain, each as a list of alternative spellings. A query
   * that is a roll of dice is one term, which also matches in sorted order.
   * @param {string} rawQuery
   */
  const parseFilterQuery = (rawQuery) => {
    const query = normalizeText(rawQuery).trim();
    const faces = /^[1-6](?:[\s,-]*[1-6]){2,5}$/.test(query) && query.match(/\d/g);
    if (faces) return [[faces.join(""), faces.toSorted().join("")]];
    return query.split(/\s+/).map((word) => [word]);
  };

  /** @param {HTMLTableRowElement} row @param {string[]} spellings */
  const findMatchingCell = (row, spellings) =>
    [...row.cells].find((cell) => {
      const text = normalizeText(cell.textContent ?? "");
      return spellings.some((spelling) => text.includes(spelling));
    });

  /**
   * Insert a filter above `wrapper`, and return its input element.
   * @param {HTMLElement} wrapper @param {HTMLTableRowElement[]} rows
   */
  const addFilter = (wrapper, rows) => {
    const input = createElement("input", {
      type: "search",
      placeholder: `Filter ${rows.length} rows`,
      ariaLabel: "Show only the rows with these words or numbers",
    });
    const countOutput = createElement("output");

    const applyFilter = () => {
      const terms = parseFilterQuery(input.value);
      for (const row of rows) row.hidden = !terms.every((term) => findMatchingCell(row, term));
      const visibleRows = rows.filter((row) => !row.hidden);
      countOutput.value = input.value ? `${visibleRows.length} of ${rows.length} rows` : "";
      const firstMatch = visibleRows[0] && findMatchingCell(visibleRows[0], terms[0]);
      firstMatch?.dispatchEvent(new Event("reveal", { bubbles: true }));
    };

    // The query is stored in the history entry, so that Back restores it.
    const tableIndex = [...document.querySelectorAll(".table-wrapper")].indexOf(wrapper);
    const stateKey = `filter ${tableIndex}`;
    input.addEventListener("input", () => {
      history.replaceState({ ...history.state, [stateKey]: input.value }, "");
      applyFilter();
    });
    input.value = history.state?.[stateKey] ?? "";
    if (input.value) addEventListener("typeset", applyFilter);

    addEventListener("hashchange", () => {
      const isTargetHidden = wrapper.querySelector("tr[hidden]:target, tr[hidden] :target");
      if (isTargetHidden) {
        input.value = "";
        applyFilter();
      }
    });

    const toolbar = createElement("div", { className: "table-filter" });
    toolbar.append(input, countOutput);
    wrapper.before(toolbar);
    return input;
  };

  /** @param {HTMLElement} wrapper @param {HTMLTableElement} table */
  const initializeTable = (wrapper, table) => {
    // The first column holds the row headers, and stays in view while the data columns scroll.
    const [cornerCell, ...columnHeaders] = table.rows[0].cells;
    const rows = [...table.tBodies[0].rows];
    const leftButton = createElement("button", { textContent: "←", ariaLabel: "Earlier columns" });
    const rightButton = createElement("button", { textContent: "→", ariaLabel: "Later columns" });
    const scrollStatus = createElement("span");
    const scrollControls = createElement("div", { className: "table-sign", hidden: true });
    scrollControls.append(leftButton, rightButton, scrollStatus);
    let fittedWidth = -1; // the wrapper's width at the last call of `fitTable`

    const isScrollLayout = () => wrapper.dataset.fit === "scrolls";

    /** Return the pixels by which each data column overflows the visible area on either side. */
    const measureOverflows = () => {
      const visibleLeft = cornerCell.getBoundingClientRect().right;
      const visibleRight =
        wrapper.getBoundingClientRect().left + wrapper.clientLeft + wrapper.clientWidth;
      return columnHeaders.map((header) => {
        const { left, right } = header.getBoundingClientRect();
        return { left: visibleLeft - left, right: right - visibleRight };
      });
    };

    // A clipped number reads as a different number, so a clipped column is hidden entirely.
    const hideClippedColumns = () => {
      if (!isScrollLayout() && !table.tHead?.querySelector(".cut")) return;
      const clippedFlags = measureOverflows().map(
        ({ left, right }) => isScrollLayout() && Math.max(left, right) > CLIP_TOLERANCE_PX,
      );
      clippedFlags.forEach((isClipped, index) => {
        if (columnHeaders[index].classList.contains("cut") === isClipped) return;
        for (const row of table.rows) row.cells[index + 1]?.classList.toggle("cut", isClipped);
      });
      leftButton.disabled = !clippedFlags[0];
      rightButton.disabled = !clippedFlags.at(-1);
      const columnCount = columnHeaders.length + 1;
      const visibleCount = columnCount - clippedFlags.filter(Boolean).length;
      const hasVerticalOverflow = wrapper.scrollHeight > wrapper.clientHeight + 1;
      const direction = hasVerticalOverflow ? "sideways and down" : "sideways";
      scrollStatus.textContent = `${visibleCount} of ${columnCount} columns. Scroll ${direction}.`;
    };

    const hasOverflow = () => table.offsetWidth > wrapper.clientWidth + 1;

    const canShowEveryColumn = () => {
      const availableWidth = wrapper.clientWidth - cornerCell.offsetWidth - COLUMN_MARGIN_PX;
      return columnHeaders.every((header) => header.offsetWidth <= availableWidth);
    };

    // Apply each layout in turn, and stop at the first that fits: the default ("whole"), compact
    // ("tight"), horizontal scrolling ("scrolls"), or each row as a list ("listed").
    const fitTable = () => {
      const hasProse = table.querySelector("[data-text=prose], td + [data-text=phrase]");
      wrapper.dataset.fit = "whole";
      if (hasOverflow()) wrapper.dataset.fit = "tight";
      if (hasOverflow()) wrapper.dataset.fit = hasProse ? "listed" : "scrolls";
      if (isScrollLayout() && !canShowEveryColumn()) wrapper.dataset.fit = "listed";
      fittedWidth = wrapper.offsetWidth;
      scrollControls.hidden = !isScrollLayout();
      wrapper.tabIndex = isScrollLayout() ? 0 : -1;
      hideClippedColumns();
    };

    const fitTableIfResized = () => {
      if (fittedWidth !== wrapper.offsetWidth) fitTable();
    };

    if (rows.length > MAX_UNFILTERED_ROWS) {
      addFilter(wrapper, rows).addEventListener("input", hideClippedColumns);
    }
    wrapper.before(scrollControls);
    wrapper.addEventListener("scroll", hideClippedColumns);
    wrapper.addEventListener("reveal", ({ target }) => {
      const cell = target instanceof Element ? target.closest("td") : null;
      fitTable(); // An enclosing <details> element may have just opened.
      if (cell?.cellIndex && isScrollLayout()) {
        wrapper.scrollLeft -= measureOverflows()[cell.cellIndex - 1].left;
        hideClippedColumns();
      }
    });
    // Each button scrolls the nearest clipped column on its side to the opposite edge.
    rightButton.addEventListener("click", () => {
      const overflow = measureOverflows().find(({ right }) => right > CLIP_TOLERANCE_PX);
      wrapper.scrollLeft -= overflow?.left ?? 0;
    });
    leftButton.addEventListener("click", () => {
      const overflow = measureOverflows().findLast(({ left }) => left > CLIP_TOLERANCE_PX);
      wrapper.scrollLeft += overflow?.right ?? 0;
    });
    new ResizeObserver(() => requestAnimationFrame(fitTableIfResized)).observe(wrapper);
    addEventListener("typeset", table.querySelector(".math") ? fitTable : fitTableIfResized);
  };

  for (const table of document.querySelectorAll("table")) {
    const wrapper = table.parentElement;
    if (wrapper?.matches(".table-wrapper") && table.tBodies.length > 0) {
      initializeTable(wrapper, table);
    }
  }
}
