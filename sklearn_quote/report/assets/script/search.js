// Searching, without regard to letter case, accents or punctuation.

import { articles, wordsOf } from "report/archive.js";

/** @import { Article, Quotation } from "report/archive.js" */

const TERM = /["“”«»]([^"“”«»]*)["“”«»]?|[^\s"“”«»]+/g;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
// The accents of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f]/g;
const ARTICLES_AT_ONCE = 20;

/** @param {string} text */
export const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(ACCENTS, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}\p{So}]+/gu, " ");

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

/** Fold the quotations now, and the articles a few at a time, so that no search waits for it. */
export function prepareSearch() {
  for (const article of articles) article.quotations.forEach(quotationWords);
  /** @param {number} start */
  const foldFrom = (start) => {
    articles.slice(start, start + ARTICLES_AT_ONCE).forEach(articleWords);
    if (start < articles.length) setTimeout(foldFrom, 0, start + ARTICLES_AT_ONCE);
  };
  setTimeout(foldFrom, 0, 0);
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
 * The bar keeps a phrase from running from one part into the next.
 * @param {string[]} parts
 */
const joined = (parts) => ` ${parts.map((part) => fold(part).trim()).join(" | ")} `;
