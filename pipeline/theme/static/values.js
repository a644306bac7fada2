// Show the tooltip card that explains a number: on hover, on keyboard focus, or on a tap.
{
  /** @typedef {{ trigger: Element, card: HTMLElement }} Tooltip */

  const VIEWPORT_MARGIN_PX = 8;
  const HIDE_DELAY_MS = 250;
  /** Without a delay, a cell's card would cover a table that the mouse is only passing over. */
  const CELL_SHOW_DELAY_MS = 700;

  /** @type {HTMLElement | null} */
  let openCard = null;
  let isTouchInput = false;
  let hoverTimerId = 0;

  /**
   * Return the link or table cell that contains `target`, with its card; or null if it has none.
   * @param {EventTarget | null} target
   * @returns {Tooltip | null}
   */
  const findTooltip = (target) => {
    const trigger = target instanceof Element ? target.closest("a, [data-about] td") : null;
    if (!trigger || trigger.closest(".card")) return null;
    const anchor = trigger.matches("td")
      ? trigger.closest("[data-about]")?.getAttribute("data-about")
      : trigger.getAttribute("href")?.split("#")[1];
    const card = document.getElementById(`about-${anchor}`);
    return card && { trigger, card };
  };

  const hideCard = () => {
    if (openCard) openCard.hidden = true;
    openCard = null;
  };

  /**
   * Position the card below its trigger if it fits, and else above.
   * @param {Tooltip} tooltip
   */
  const showCard = ({ trigger, card }) => {
    hideCard();
    openCard = card;
    card.hidden = false;
    const bounds = trigger.getBoundingClientRect();
    const maxLeft = document.documentElement.clientWidth - card.offsetWidth - VIEWPORT_MARGIN_PX;
    const left = Math.max(VIEWPORT_MARGIN_PX, Math.min(bounds.left, maxLeft));
    const canFitBelow = bounds.bottom + card.offsetHeight < innerHeight;
    const top = canFitBelow ? bounds.bottom : Math.max(0, bounds.top - card.offsetHeight);
    card.style.left = `${left}px`;
    card.style.top = `${top}px`;
  };

  /** @param {Event} event */
  const isInOpenCard = ({ target }) => target instanceof Node && openCard?.contains(target);

  addEventListener("pointerdown", (event) => {
    isTouchInput = event.pointerType !== "mouse";
  });
  addEventListener("pointerover", (event) => {
    if (event.pointerType !== "mouse") return;
    clearTimeout(hoverTimerId);
    if (isInOpenCard(event)) return;
    const tooltip = findTooltip(event.target);
    if (tooltip) {
      const delayMs = tooltip.trigger.matches("td") ? CELL_SHOW_DELAY_MS : 0;
      hoverTimerId = setTimeout(() => showCard(tooltip), delayMs);
    } else {
      hoverTimerId = setTimeout(hideCard, HIDE_DELAY_MS);
    }
  });
  addEventListener("focusin", (event) => {
    const tooltip = findTooltip(event.target);
    if (tooltip?.trigger.matches(":focus-visible")) showCard(tooltip);
  });
  addEventListener("click", (event) => {
    const tooltip = findTooltip(event.target);
    if (tooltip && (isTouchInput || tooltip.trigger.matches("td"))) {
      event.preventDefault();
      showCard(tooltip);
    } else if (!isInOpenCard(event)) {
      hideCard();
    }
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") hideCard();
  });
  addEventListener("scroll", hideCard, { passive: true });
}
