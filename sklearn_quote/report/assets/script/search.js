// Searching, without regard to letter case, accents or punctuation.

import { articles, wordsOf } from "report/archive.js";
import { fold } from "report/folding.js";

/** @import { Article, Quotation } from "report/archive.js" */

const TERM = /["“”«»]([^"“”«»]*)["“”«»]?|[^\s"“”«»]+/g;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const MILLISECONDS_A_TURN = 5;

/**
 * Split a search into what must all be found. A phrase in quotation marks is of whole words.
 * @param {string} search
 */
export function termsOf(search) {
  return Array.from(search.matchAll(TERM), ([word, phrase]) => {
    const term = fold(phrase ?? word).trim();
    return phrase && term && !UNSPACED.test(term) ? ` ${term} ` : term;
  }).filter(Boolean);
}

/**
 * @param {Quotation} quotation
 * @param {string[]} terms
 */
export const quotationHas = (quotation, terms) =>
  terms.every((term) => quotationWords(quotation).includes(term));

/**
 * @param {Article} article
 * @param {string[]} terms
 */
export const articleHas = (article, terms) =>
  terms.every((term) => articleWords(article).includes(term));

/** Fold the quotations, and then the articles, in short turns that leave the page free. */
export function prepareSearch() {
  const steps = (function* () {
    for (const article of articles) yield article.quotations.forEach(quotationWords);
    for (const article of articles) yield articleWords(article);
  })();
  // Unlike a timer, a message has no least delay.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    const end = performance.now() + MILLISECONDS_A_TURN;
    while (performance.now() < end) if (steps.next().done) return;
    port2.postMessage(null);
  };
  port2.postMessage(null);
}

/** @param {Quotation} quotation */
const quotationWords = (quotation) =>
  (quotation.words ??= joined([
    wordsOf(quotation, "content"),
    wordsOf(quotation, "cue"),
    wordsOf(quotation, "source"),
    quotation.name,
  ]));

/** @param {Article} article */
const articleWords = (article) =>
  (article.words ??= joined([article.headline, article.outlet, article.text]));

/**
 * The bar is a symbol, which folding keeps, so that a phrase cannot run from one part into the next.
 * @param {string[]} parts
 */
const joined = (parts) => fold(` ${parts.join(" │ ")} `);
