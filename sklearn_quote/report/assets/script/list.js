// The main list, of quotations or of articles. Only its start is drawn, and more on scrolling.

import { UNNAMED, detailsOf, wordsOf } from "report/archive.js";
import { attributeCopy, copyQuotation } from "report/copying.js";
import { byId, counted, link, make } from "report/dom.js";
import { setView } from "report/view.js";

/** @import { Article, Quotation } from "report/archive.js" */

const PAGE = 40;

/** @type {(Quotation | Article)[]} */
let items = [];
const list = byId("list");

export function startList() {
  byId("more").onclick = () => drawUpTo(list.children.length + PAGE);
  new IntersectionObserver(([entry]) => entry.isIntersecting && byId("more").click(), {
    rootMargin: "600px",
  }).observe(byId("more"));
  addEventListener(
    "beforeprint",
    () => document.querySelector("dialog[open]") || drawUpTo(Infinity),
  );
}

/**
 * @param {(Quotation | Article)[]} newItems
 * @param {boolean} keepsPlace Whether to draw as many as before, as after a correction.
 */
export function showList(newItems, keepsPlace) {
  const length = keepsPlace ? Math.max(list.children.length, PAGE) : PAGE;
  items = newItems;
  list.replaceChildren();
  drawUpTo(length);
  byId("nothing").hidden = items.length > 0;
  if (!keepsPlace) byId("main").scrollTop = 0;
}

/**
 * Put the focus on the link that opens an item, if it is drawn.
 * @param {Quotation | Article} item
 */
export function focusItem(item) {
  const opener = list.children[items.indexOf(item)]?.querySelector(".opens");
  if (opener instanceof HTMLElement) opener.focus();
}

/**
 * Open an item's article.
 * @param {Quotation | Article} item
 * @param {string} [step]
 */
export function openItem(item, step) {
  const [article, quotation] = "article" in item ? [item.article, item.index] : [item, ""];
  setView({ article: `${article.index}`, quotation: `${quotation}` }, step);
}

/**
 * Make an article's outlet, date and any other parts, each kept in its own direction.
 * @param {string[]} parts
 */
export const separated = (parts) =>
  parts.filter(Boolean).flatMap((part, at) => [at ? " · " : "", make("bdi", {}, part)]);

/** @param {number} length */
function drawUpTo(length) {
  for (const item of items.slice(list.children.length, length)) {
    list.append("article" in item ? quotationRow(item) : articleRow(item));
  }
  byId("more").hidden = list.children.length >= items.length;
}

/** @param {Quotation} quotation */
function quotationRow(quotation) {
  const { article, name } = quotation;
  const source = wordsOf(quotation, "source");
  const who = make(
    "p",
    { className: "who" },
    link(name || UNNAMED, () => setView({ speaker: name })),
    make(
      "span",
      { className: "origin" },
      ...separated([
        `${source === name ? "" : source} ${wordsOf(quotation, "cue")}`.trim(),
        detailsOf(quotation),
      ]),
    ),
    link("Copy", () => copyQuotation(quotation), "action"),
  );
  const words = make(
    "blockquote",
    { lang: article.language, dir: article.direction },
    wordsOf(quotation, "content"),
  );
  // A click that ends a selection must leave it, so that it can be copied.
  words.onclick = () => getSelection()?.isCollapsed && openItem(quotation);
  words.oncopy = (event) => attributeCopy(event, quotation);
  const origin = make(
    "p",
    { className: "origin" },
    headlineLink(article, quotation),
    ...separated([" ", article.outlet, article.date]),
  );
  return make("li", {}, who, words, origin);
}

/** @param {Article} article */
function articleRow(article) {
  // Counted without `keptQuotations`, which also sorts them.
  const count = counted(article.quotations.filter((each) => !each.isRejected).length, "quotation");
  const parts = [article.outlet, article.date, count, article.checked ? "✓ checked" : ""];
  return make(
    "li",
    {},
    make("h2", { dir: article.direction }, headlineLink(article, article)),
    make("p", { className: "origin" }, ...separated(parts)),
  );
}

/**
 * @param {Article} article
 * @param {Quotation | Article} item
 */
function headlineLink(article, item) {
  const button = link(article.headline || "Untitled", () => openItem(item), "opens");
  button.lang = article.language;
  return button;
}
