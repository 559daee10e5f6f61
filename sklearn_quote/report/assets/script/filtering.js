// The quotations and articles that a view shows, in its order.

import { articles, kindOf, roundedConfidence, keptQuotations } from "report/archive.js";
import { articleHas, quotationHas, termsOf } from "report/search.js";

/** @import { Article, Quotation } from "report/archive.js" */
/** @import { View } from "report/view.js" */

/**
 * @typedef {object} Shown
 * @property {Quotation[]} quotations
 * @property {Article[]} articles
 * @property {Quotation[]} ofEveryone What would be shown if no speaker were chosen.
 */

/** @type {Map<string, (quotation: Quotation) => string>} */
const SORT_KEYS = new Map([
  ["speaker", (quotation) => quotation.name],
  ["headline", ({ article }) => article.headline],
  ["outlet", ({ article }) => article.outlet],
  ["date", ({ article }) => article.date],
  ["confidence", (quotation) => roundedConfidence(quotation)?.toFixed(2) ?? ""],
]);
const collator = new Intl.Collator(undefined, { numeric: true });

/** @type {Map<string, Quotation[]>} */
const orders = new Map();
/** @type {Quotation[] | undefined} */
let inArchiveOrder;

/** Call it after a correction. */
export function forgetOrders() {
  inArchiveOrder = undefined;
  orders.clear();
}

/**
 * @param {View} view
 * @returns {Shown}
 */
export function shownIn(view) {
  const [terms, minConfidence] = [termsOf(view.search), Number(view.confidence) || 0];
  const ofEveryone = quotationsInOrder(view).filter(
    (each) =>
      (!view.kind || kindOf(each) === view.kind) &&
      (!view.medium || (each.medium ?? "speech") === view.medium) &&
      (!minConfidence || (roundedConfidence(each) ?? 1) >= minConfidence) &&
      quotationHas(each, terms),
  );
  const quotations =
    view.speaker === null ? ofEveryone : ofEveryone.filter((each) => each.name === view.speaker);
  const quoting = new Set(quotations.map((each) => each.article));
  const onlySearches = !view.kind && !view.medium && !minConfidence && view.speaker === null;
  if (view.tab !== "articles" || !onlySearches) {
    return { quotations, ofEveryone, articles: [...quoting] };
  }
  const found = articles.filter((each) => quoting.has(each) || articleHas(each, terms));
  return { quotations, ofEveryone, articles: articlesInOrder(found, quoting, view) };
}

/** @param {View} view */
function quotationsInOrder({ sort, reverse }) {
  const name = `${sort} ${reverse}`;
  inArchiveOrder ??= articles.flatMap(keptQuotations).filter((each) => each.isListed);
  const order = orders.get(name) ?? sorted(inArchiveOrder, SORT_KEYS.get(sort), Boolean(reverse));
  orders.set(name, order);
  return order;
}

/**
 * @param {Article[]} found
 * @param {Set<Article>} quoting Those with quotations, in the order of their first.
 * @param {View} view
 */
function articlesInOrder(found, quoting, { sort, reverse }) {
  if (sort === "speaker" || sort === "confidence") return [...new Set([...quoting, ...found])];
  const isField = sort === "headline" || sort === "outlet" || sort === "date";
  return sorted(found, isField ? (article) => article[sort] : undefined, Boolean(reverse));
}

/**
 * Sort by a key, with the empty ones last. Only distinct keys are compared, which is far faster.
 * @template Item
 * @param {Item[]} items
 * @param {((item: Item) => string) | undefined} keyOf
 * @param {boolean} isReversed
 */
function sorted(items, keyOf, isReversed) {
  if (!keyOf) return isReversed ? [...items].reverse() : items;
  /** @type {Map<string, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  const keys = [...groups.keys()].filter(Boolean).sort(collator.compare);
  if (isReversed) keys.reverse();
  return [...keys, ""].flatMap((key) => groups.get(key) ?? []);
}
