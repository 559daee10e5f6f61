// Finding and making elements. Users' text only ever goes into text nodes.

const MESSAGE_MILLISECONDS = 2500;

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Make a button that looks like text.
 * @param {string} text
 * @param {() => void} onclick
 * @param {string} className
 */
export const link = (text, onclick, className = "") =>
  make(
    "button",
    { type: "button", className: `link ${className}`, onclick },
    make("bdi", {}, text),
  );

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

let messageTimer = 0;

/**
 * Show a message for a moment. An open dialog covers the page, so it has its own place for one.
 * @param {string} message
 */
export function tell(message) {
  for (const each of document.querySelectorAll(".message")) each.textContent = "";
  const place =
    document.querySelector("dialog[open] .message") ?? document.querySelector(".message");
  place?.append(message);
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => place?.replaceChildren(), MESSAGE_MILLISECONDS);
}
