// What the reader has chosen to see. It is kept in the address, for reloading, going back and sharing.

import { isSample } from "report/archive.js";

/**
 * @typedef {object} View
 * @property {string} search
 * @property {string | null} speaker "" is the unnamed, and null is everyone.
 * @property {string} kind
 * @property {string} medium
 * @property {string} confidence
 * @property {string} sort
 * @property {string} reverse
 * @property {string} tab "quotations" or "articles".
 * @property {string} article The index of the one that is open.
 * @property {string} quotation The index of the one that is chosen in it.
 */

export const NO_FILTERS = { search: "", speaker: null, kind: "", medium: "", confidence: "" };

/** @type {View} */
const DEFAULTS = {
  ...NO_FILTERS,
  sort: "",
  reverse: "",
  tab: isSample ? "articles" : "quotations",
  article: "",
  quotation: "",
};

/** @type {View} */
export let view = fromAddress();
let onChange = () => {};
let lastStep = "";

/** @param {() => void} listener */
export function startView(listener) {
  onChange = listener;
  addEventListener("popstate", () => {
    [view, lastStep] = [fromAddress(), ""];
    onChange();
  });
}

/**
 * @param {Partial<View>} changes
 * @param {string} step Changes in a row with the same step, as in typing, are one step of history.
 */
export function setView(changes, step = "") {
  view = { ...view, ...changes };
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(view)) {
    if (value !== DEFAULTS[/** @type {keyof View} */ (name)]) parameters.set(name, value ?? "");
  }
  onChange();
  history[step && step === lastStep ? "replaceState" : "pushState"](null, "", `#${parameters}`);
  lastStep = step;
}

/** @returns {View} */
function fromAddress() {
  const given = [...new URLSearchParams(location.hash.slice(1))];
  return { ...DEFAULTS, ...Object.fromEntries(given.filter(([name]) => name in DEFAULTS)) };
}
