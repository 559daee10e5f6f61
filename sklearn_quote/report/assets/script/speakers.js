// The table of speakers, and the panel of the one who is chosen.

import { UNNAMED, articles } from "report/archive.js";
import { correct } from "report/corrections.js";
import { byId, inputById, link, make, tell } from "report/dom.js";
import { fold } from "report/folding.js";
import { setView, view } from "report/view.js";

/** @import { Quotation } from "report/archive.js" */
/** @typedef {{name: string, quotations: Quotation[]}} Row */

const PAGE = 30;
const MAX_SUGGESTIONS = 20;

/** @type {Row[]} */
let rows = [];
let length = PAGE;
/** @type {Map<string, string>} */
const foldedNames = new Map();

export function startSpeakers() {
  byId("find-speaker").oninput = drawTable;
  byId("more-speakers").onclick = () => {
    length += PAGE;
    drawTable();
  };
  byId("everyone").onclick = () => {
    setView({ speaker: null });
    byId("main").focus({ preventScroll: true });
  };
  byId("chosen").onsubmit = merge;
  for (const input of [inputById("merge-into"), inputById("speaker")]) {
    input.addEventListener("input", () => suggest(input.value));
  }
}

/**
 * The rows keep their places when a speaker is chosen, so they are ranked among everyone.
 * @param {Quotation[]} ofEveryone
 */
export function showSpeakers(ofEveryone) {
  /** @type {Map<string, Row>} */
  const byName = new Map();
  for (const quotation of ofEveryone) {
    const row = byName.get(quotation.name);
    if (row) row.quotations.push(quotation);
    else byName.set(quotation.name, { name: quotation.name, quotations: [quotation] });
  }
  rows = [...byName.values()].sort((a, b) => b.quotations.length - a.quotations.length);
  drawTable();
  drawChosen(view.speaker === null ? [] : (byName.get(view.speaker)?.quotations ?? []));
}

function drawTable() {
  const wanted = inputById("find-speaker").value;
  const named = rows.filter(({ name }) => name && nameContains(name, wanted));
  const unnamed = wanted ? [] : rows.filter(({ name }) => !name);
  const drawn = [...named.slice(0, length), ...unnamed];
  const body = byId("speakers");
  const focused = body.querySelector("button:focus")?.getAttribute("value");
  body.replaceChildren(...drawn.map((row) => tableRow(row, named[0]?.quotations.length ?? 1)));
  const again = [...body.querySelectorAll("button")].find((button) => button.value === focused);
  again?.focus({ preventScroll: true });
  byId("more-speakers").hidden = named.length <= length;
}

/**
 * @param {Row} row
 * @param {number} most
 */
function tableRow({ name, quotations }, most) {
  const isChosen = name === view.speaker;
  const isShown = isChosen || view.speaker === null;
  const button = link(name || `(${UNNAMED})`, () => setView({ speaker: isChosen ? null : name }));
  Object.assign(button, { value: name, ariaPressed: `${isChosen}` });
  const share = make("div", { className: "share" });
  share.style.width = `${isShown && name ? (100 * quotations.length) / most : 0}%`;
  const articles = new Set(quotations.map((each) => each.article));
  const counts = [quotations.length, articles.size].map((count) =>
    make("td", {}, isShown ? count.toLocaleString("en") : "–"),
  );
  return make("tr", {}, make("th", { scope: "row" }, button, share), ...counts);
}

/** @param {Quotation[]} own */
function drawChosen(own) {
  byId("chosen").hidden = view.speaker === null;
  byId("merging").hidden = !view.speaker;
  byId("chosen-name").textContent = view.speaker || UNNAMED;
  const forms = new Set(own.map((each) => each.written ?? ""));
  forms.delete(view.speaker ?? "");
  byId("chosen-forms").textContent = forms.size ? `Also written: ${[...forms].join("; ")}` : "";
}

/** @param {SubmitEvent} event */
function merge(event) {
  event.preventDefault();
  const [from, into] = [view.speaker, knownSpelling(inputById("merge-into").value)];
  if (!into || into === from) return tell("Type the name of another speaker.");
  const own = allQuotations().filter((each) => each.name === from);
  inputById("merge-into").value = "";
  correct(`merging ${from} into ${into}`, own, { name: into, speaker: into, isRenamed: true });
  setView({ speaker: into });
  tell(`Merged ${from} into ${into}.`);
}

/**
 * Take a typed name for a known one, if it differs only by letter case.
 * @param {string} typed
 */
export function knownSpelling(typed) {
  const name = typed.trim().replace(/\s+/g, " ");
  const isLowerCase = name === name.toLowerCase();
  return (isLowerCase && allNames().find((each) => each.toLowerCase() === name)) || name;
}

/** @param {string} typed */
function suggest(typed) {
  const names = allNames().filter((name) => name && nameContains(name, typed));
  const options = names.slice(0, MAX_SUGGESTIONS).map((value) => make("option", { value }));
  byId("names").replaceChildren(...options);
}

/**
 * @param {string} name
 * @param {string} typed
 */
function nameContains(name, typed) {
  if (!typed) return true;
  for (const each of [name, typed])
    if (!foldedNames.has(each)) foldedNames.set(each, fold(each).trim());
  return foldedNames.get(name)?.includes(foldedNames.get(typed) ?? "");
}

const allQuotations = () => articles.flatMap((article) => article.quotations);
const allNames = () => [...new Set(allQuotations().map((each) => each.name))];
