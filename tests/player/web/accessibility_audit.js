// Audit the displayed screen for layout, touch target size, contrast and font size.

const MIN_TARGET_SIZE_PX = 43.9; // 44, less subpixel rounding
/** Wide rows, such as a scorecard's, may be this low, so that all of them fit on the screen. */
const MIN_ROW_HEIGHT_PX = 27;
const MIN_CONTRAST_RATIO = 4.5; // WCAG level AA
const MIN_FONT_SIZE_PX = 12;

/**
 * Return the WCAG relative luminance.
 * @param {string} color a computed color, such as "rgb(32, 38, 31)"
 */
function computeLuminance(color) {
  const [red, green, blue] = (color.match(/[\d.]+/g) ?? []).map((channel) => {
    const srgb = Number(channel) / 255;
    return srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * Return the background color of the nearest opaque ancestor, starting with `element` itself.
 * @param {Element} element
 * @returns {string}
 */
function findBackgroundColor(element) {
  const color = getComputedStyle(element).backgroundColor;
  const parent = element.parentElement;
  return color.startsWith("rgba") && parent ? findBackgroundColor(parent) : color;
}

/** @param {Element} control */
function* findControlViolations(control) {
  const target = (control.closest("label") ?? control).getBoundingClientRect();
  const isRow = control.closest(".scorecard, .recent-turns, .scores");
  const minHeight = isRow ? MIN_ROW_HEIGHT_PX : MIN_TARGET_SIZE_PX;
  if (target.width < MIN_TARGET_SIZE_PX || target.height < minHeight) yield "is too small to tap";
  if (control.matches("button") && control.scrollWidth > control.clientWidth + 1) {
    yield "is too narrow for its text";
  }
  const mustBeInViewport = control.closest(".control-panel") && !control.closest(".keeps");
  if (mustBeInViewport && control.getBoundingClientRect().bottom > innerHeight) {
    yield "is below the viewport";
  }
}

/** @param {Element} element */
function* findTextViolations(element) {
  const style = getComputedStyle(element);
  const luminances = [style.color, findBackgroundColor(element)].map(computeLuminance);
  const contrastRatio = (Math.max(...luminances) + 0.05) / (Math.min(...luminances) + 0.05);
  if (contrastRatio < MIN_CONTRAST_RATIO) yield "has too little contrast";
  if (Number.parseFloat(style.fontSize) < MIN_FONT_SIZE_PX) yield "is too small to read";
}

/** @param {Element} element */
function* findViolations(element) {
  const { left, right } = element.getBoundingClientRect();
  if ((right > innerWidth + 1 || left < -1) && !element.closest(".scores")) {
    yield "overflows the viewport horizontally";
  }
  if (element.matches("button, select, input")) yield* findControlViolations(element);
  const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  if (hasText && !element.closest("[aria-disabled=true], option")) {
    yield* findTextViolations(element);
  }
}

/** Return a message for each violation in the open dialog, or else in the page. */
function auditScreen() {
  const selector = document.querySelector("dialog[open]") ? "dialog *" : "#app *";
  const elements = [...document.querySelectorAll(selector)];
  return elements
    .filter((element) => element.checkVisibility())
    .flatMap((element) =>
      [...findViolations(element)].map((message) => `${element.outerHTML.slice(0, 90)} ${message}`),
    );
}

Reflect.set(globalThis, "auditScreen", auditScreen);
