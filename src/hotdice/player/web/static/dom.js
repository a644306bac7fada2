// Create and patch DOM elements. Strings become text nodes, so user input cannot inject markup.

/** @import { Child } from "./types.d.ts" */
/**
 * @typedef {string | number | boolean | undefined | ((event: any) => void)} AttributeValue
 * @typedef {Record<string, AttributeValue>} Attributes
 */

/** The event handlers that `patchElement` updates. */
const HANDLER_PROPERTIES = ["onclick", "oninput", "onkeydown", "onsubmit"];

/** @param {Element} parent @param {Child} child */
function appendChildren(parent, child) {
  if (Array.isArray(child)) for (const item of child) appendChildren(parent, item);
  else if (child) parent.append(child);
}

/**
 * @param {string} selector a tag name and any classes, such as "p.muted"
 * @param {Attributes} attributes a function is an event handler; false and undefined are omitted
 * @param {Child[]} children
 */
export function createElement(selector, attributes = {}, ...children) {
  const [tagName, ...classNames] = selector.split(".");
  const element = document.createElement(tagName);
  if (classNames.length > 0) element.className = classNames.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  appendChildren(element, children);
  return element;
}

/**
 * @param {string} classSelector such as ".primary", or ""
 * @param {() => void} onclick @param {Attributes} attributes @param {Child[]} children
 */
export const createButton = (classSelector, onclick, attributes, ...children) =>
  createElement(`button${classSelector}`, { type: "button", onclick, ...attributes }, children);

/**
 * Create a button that has only a label.
 * @param {string} label @param {() => void} onclick
 */
export const createTextButton = (label, onclick, classSelector = "") =>
  createButton(classSelector, onclick, {}, label);

/**
 * @param {string} classSelector @param {Child[]} columnHeaders
 * @param {Child[][]} rows the first cell of each row is its header
 */
export function createTable(classSelector, columnHeaders, rows) {
  const headerCells = columnHeaders.map((cell) => createElement("th", { scope: "col" }, cell));
  const bodyRows = rows.map(([rowHeader, ...cells]) => {
    const dataCells = cells.map((cell) => createElement("td", {}, cell));
    return createElement("tr", {}, createElement("th", { scope: "row" }, rowHeader), dataCells);
  });
  return createElement(
    `table${classSelector}`,
    {},
    createElement("thead", {}, createElement("tr", {}, headerCells)),
    createElement("tbody", {}, bodyRows),
  );
}

/**
 * Update `current` in place to match `next`. Reused nodes retain the focus, the scroll position and
 * the screen reader's cursor. To force an element to be replaced, give it a different id.
 * @param {Element} current @param {Element} next its children may be moved into `current`
 */
export function patchElement(current, next) {
  for (const name of current.getAttributeNames()) {
    if (!next.hasAttribute(name)) current.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (current.getAttribute(name) !== value) current.setAttribute(name, value);
  }
  // The value of a <select> depends on its options: read it before they move, and set it after.
  const inputProperties = current.matches("input, select") ? ["value", "checked"] : [];
  const propertyNames = [...HANDLER_PROPERTIES, ...inputProperties];
  const properties = propertyNames.map((name) => [name, Reflect.get(next, name)]);
  patchChildren(current, next);
  for (const [name, value] of properties) {
    if (Reflect.get(current, name) !== value) Reflect.set(current, name, value);
  }
}

/**
 * Reconcile the children by index.
 * @param {Element} current @param {Element} next
 */
function patchChildren(current, next) {
  const oldChildren = [...current.childNodes];
  const newChildren = [...next.childNodes];
  newChildren.forEach((newChild, index) => {
    const oldChild = oldChildren[index];
    if (!oldChild) {
      current.append(newChild);
    } else if (oldChild instanceof Element && newChild instanceof Element) {
      const canReuse = oldChild.tagName === newChild.tagName && oldChild.id === newChild.id;
      if (canReuse) patchElement(oldChild, newChild);
      else oldChild.replaceWith(newChild);
    } else if (!oldChild.isEqualNode(newChild)) {
      oldChild.replaceWith(newChild);
    }
  });
  for (const oldChild of oldChildren.slice(newChildren.length)) oldChild.remove();
}
