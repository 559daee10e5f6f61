// Corrections, as a list of edits that the browser keeps and that is replayed on each load.

import { addQuotation, articles, key } from "report/archive.js";
import { byId, tell } from "report/dom.js";

/** @import { Article, Quotation } from "report/archive.js" */

/**
 * @typedef {object} Edit
 * @property {string} label What it does, as "Undo …" goes on.
 * @property {[number, number][]} [targets] Each quotation's article and index. A new index adds one.
 * @property {Partial<Quotation>} [changes]
 * @property {[number, boolean]} [checked] An article, and whether it is checked.
 */

const STORAGE_KEY = `sklearn-quote:${key}`;

/** @type {{edit: Edit, revert: () => void}[]} */
const done = [];
let onChange = () => {};

/**
 * Replay the saved edits, and call back after each later change, also one made in another tab.
 * @param {() => void} listener
 */
export function startCorrections(listener) {
  onChange = listener;
  load();
  addEventListener("storage", (event) => {
    if (event.key !== STORAGE_KEY) return;
    load();
    onChange();
  });
}

/**
 * @param {string} label
 * @param {Quotation[]} quotations
 * @param {Partial<Quotation>} changes
 */
export function correct(label, quotations, changes) {
  record({ label, targets: quotations.map((each) => [each.article.index, each.index]), changes });
}

/**
 * @param {Article} article
 * @param {Quotation["content"]} content
 */
export function add({ index, quotations }, content) {
  record({
    label: "adding a quotation",
    targets: [[index, quotations.length]],
    changes: { content },
  });
}

/**
 * @param {Article} article
 * @param {boolean} isChecked
 */
export function check(article, isChecked) {
  record({ label: "ticking an article", checked: [article.index, isChecked] });
}

export const canUndo = () => done.length > 0;

export function undo() {
  const last = done.pop();
  if (!last) return;
  last.revert();
  save();
  tell(`Undid ${last.edit.label}.`);
}

/** @param {Edit} edit */
function record(edit) {
  apply(edit);
  save();
}

/** @param {Edit} edit */
function apply(edit) {
  /** @type {(() => unknown)[]} */
  const reverts = (edit.targets ?? []).map(([article, index]) => {
    const { quotations } = articles[article];
    const isNew = index === quotations.length;
    const quotation = isNew ? addQuotation(articles[article]) : quotations[index];
    const before = { ...quotation };
    Object.assign(quotation, edit.changes, { isCorrected: true, words: undefined });
    return () => (isNew ? quotations.pop() : Object.assign(quotation, before));
  });
  if (edit.checked) {
    const [index, isChecked] = edit.checked;
    const article = articles[index];
    const before = article.checked;
    article.checked = isChecked;
    reverts.push(() => (article.checked = before));
  }
  done.push({ edit, revert: () => reverts.forEach((revert) => revert()) });
}

function load() {
  while (done.length) done.pop()?.revert();
  try {
    JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]").forEach(apply);
  } catch {
    // The browser blocks storage. The first correction will say so.
  }
}

function save() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(done.map(({ edit }) => edit)));
    byId("unsaved").hidden = true;
  } catch {
    byId("unsaved").hidden = false;
    tell(byId("unsaved").textContent ?? "");
  }
  onChange();
}
