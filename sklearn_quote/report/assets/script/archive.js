// The articles and their quotations, read from the page.

import { byId } from "report/dom.js";
import { converters, guessKind, textOf } from "report/spans.js";

/** @import { Span } from "report/spans.js" */

/**
 * @typedef {object} Quotation
 * @property {Article} article
 * @property {number} index Its place among the article's.
 * @property {Span[]} content
 * @property {Span[]} cue
 * @property {Span[]} source
 * @property {string | null} kind It is null once the content has been corrected.
 * @property {string | null} medium
 * @property {string | null} speaker `written`, or the name that the reader merged it into.
 * @property {string | null} written The name as its article writes it.
 * @property {number | null} confidence
 * @property {number | null} speakerConfidence
 * @property {string} name The speaker's name in the whole archive, or "".
 * @property {boolean} isListed Whether it passed the filters that the report was made with.
 * @property {boolean} isRejected
 * @property {boolean} isCorrected
 * @property {boolean} isRenamed Whether the reader set its speaker.
 * @property {string} [words] What a search looks through, once that is known.
 */

/**
 * @typedef {object} Article
 * @property {number} index
 * @property {string} text
 * @property {string} headline
 * @property {string} outlet
 * @property {string} date
 * @property {string} byline
 * @property {string} language
 * @property {string} direction
 * @property {boolean} checked
 * @property {[string, string][]} fields The id and the other columns: a name, and a value as JSON.
 * @property {Quotation[]} quotations
 * @property {string} [words]
 */

/** @typedef {Omit<Article, "index" | "quotations"> & {quotations: any[][]}} StoredArticle */

export const UNNAMED = "Unnamed";
export const ROLES = /** @type {const} */ (["content", "cue", "source"]);

/** @type {{key: string, isSample: boolean}} */
export const { key, isSample } = parsed(byId("settings"));
export const articles = [...byId("data").children].map(parsed).map(readArticle);
byId("data").remove();

/** @param {Element} element */
function parsed(element) {
  return JSON.parse(element.textContent ?? "");
}

/**
 * @param {StoredArticle} given
 * @param {number} index
 */
function readArticle(given, index) {
  /** @type {Article} */
  const article = { ...given, index, quotations: [] };
  article.headline ||= cellOf(article.fields[0][1]);
  const { toUnits } = converters(article.text);
  for (const row of given.quotations) {
    const [content, cue, source, kind, medium, speaker, confidence, speakerConfidence] = row;
    const [name, isListed] = row.slice(-2);
    Object.assign(addQuotation(article), {
      content: toUnits(content),
      cue: toUnits(cue),
      source: toUnits(source),
      written: speaker,
      ...{ kind, medium, speaker, confidence, speakerConfidence, name, isListed },
    });
  }
  return article;
}

/**
 * Give an article one more quotation, which is empty.
 * @param {Article} article
 */
export function addQuotation(article) {
  /** @type {Quotation} */
  const quotation = {
    article,
    index: article.quotations.length,
    content: [],
    cue: [],
    source: [],
    kind: null,
    medium: null,
    speaker: null,
    written: null,
    confidence: null,
    speakerConfidence: null,
    name: "",
    isListed: true,
    isRejected: false,
    isCorrected: false,
    isRenamed: false,
    words: undefined,
  };
  article.quotations.push(quotation);
  return quotation;
}

/**
 * Turn a value in JSON into text for people.
 * @param {string} json
 * @returns {string}
 */
export function cellOf(json) {
  if (json === "null") return "";
  return json.startsWith('"') ? JSON.parse(json) : json;
}

/**
 * @param {Quotation} quotation
 * @param {(typeof ROLES)[number]} role
 */
export const wordsOf = (quotation, role) => textOf(quotation.article.text, quotation[role]);

/** @param {Quotation} quotation */
export const kindOf = ({ kind, article, content }) => kind ?? guessKind(article.text, content);

/**
 * The confidence as it is shown, which is also what the filter compares.
 * @param {Quotation} quotation
 */
export const roundedConfidence = ({ confidence }) =>
  confidence === null ? null : Math.round(confidence * 100) / 100;

/** @param {Quotation} quotation */
export function detailsOf(quotation) {
  const medium = quotation.medium === "thought" && "thought";
  const details = [kindOf(quotation), medium, roundedConfidence(quotation)?.toFixed(2)];
  return [...details, quotation.isCorrected && "corrected"].filter(Boolean).join(" · ");
}

/**
 * List an article's quotations that are not rejected, in the order of its text.
 * @param {Article} article
 */
export const keptQuotations = ({ quotations }) =>
  quotations.filter((each) => !each.isRejected).sort((a, b) => startOf(a) - startOf(b));

/** @param {Quotation} quotation */
const startOf = ({ content }) => content[0]?.[0] ?? 0;
