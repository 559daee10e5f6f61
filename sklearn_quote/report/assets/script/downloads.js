// The files that the page writes: CSV, and JSON Lines as `extract` writes it.

import { ROLES, cellOf, kindOf, keptQuotations, wordsOf } from "report/archive.js";
import { make } from "report/dom.js";
import { converters } from "report/spans.js";

/** @import { Article, Quotation } from "report/archive.js" */
/** @import { Shown } from "report/filtering.js" */

const COLUMNS = [
  ...["id", "speaker", "source", "cue", "content", "kind", "medium", "confidence"],
  ...ROLES.map((role) => `${role}_offsets`),
  ...["speaker_confidence", "speaker_as_written"],
];
const CORRECTED = "corrected_speakers";
// These are the rules of report/_rows.py, which says why.
const FORMULA_START = /^[\s\ufeff\u200b]*[=+\-@\t\r＝＋－＠]/;
const NEGATIVE_NUMBER = /^-[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?$/;
const UNWRITABLE = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]/gu;
const [CELL_LIMIT, CUT_MARK] = [32767, "…[cut]"];

/** @param {Shown} shown */
export function downloadCsv({ quotations, articles }) {
  const carried = [
    ...new Set(articles.flatMap(({ fields }) => fields.slice(1).map(([name]) => name))),
  ];
  const header = carried.map((name) =>
    COLUMNS.includes(name.toLowerCase()) ? `article_${name}` : name,
  );
  const converter = new Map(articles.map((each) => [each, converters(each.text).toPoints]));
  const rows = quotations.map((each) => {
    const fields = new Map(each.article.fields);
    /** @param {string} name */
    const field = (name) => cellOf(fields.get(name) ?? "null");
    return [
      ...[
        field("id"),
        each.name,
        wordsOf(each, "source"),
        wordsOf(each, "cue"),
        wordsOf(each, "content"),
      ],
      ...[kindOf(each), each.medium, each.confidence],
      ...ROLES.map((role) => JSON.stringify(converter.get(each.article)?.(each[role]))),
      ...[each.speakerConfidence, each.written, ...carried.map(field)],
    ];
  });
  const lines = [[...COLUMNS, ...header], ...rows].map(
    (row) => `${row.map(csvCell).join(",")}\r\n`,
  );
  save("quotations.csv", ["\ufeff", ...lines]);
}

/**
 * Its articles may lack quotations, so none counts as checked.
 * @param {Shown} shown
 */
export function downloadShown({ quotations, articles }) {
  const isShown = new Set(quotations);
  const lines = articles.map((article) => {
    const own = keptQuotations(article).filter((each) => isShown.has(each));
    const renamed = own.map((each) => ({ ...each, speaker: each.name || null }));
    return jsonLine(article, renamed, false);
  });
  save("quotations.jsonl", lines);
}

/** @param {Article[]} articles */
export function downloadCorrected(articles) {
  save(
    "corrected.jsonl",
    articles.map((each) => jsonLine(each, keptQuotations(each), each.checked)),
  );
}

/**
 * @param {Article} article
 * @param {Quotation[]} quotations
 * @param {boolean} isChecked
 */
function jsonLine({ text, fields: [id, ...others] }, quotations, isChecked) {
  const { toPoints } = converters(text);
  const entries = quotations.map((each) => ({
    ...Object.fromEntries(ROLES.map((role) => [role, toPoints(each[role])])),
    ...Object.fromEntries(ROLES.map((role) => [`${role}_text`, wordsOf(each, role)])),
    kind: each.kind,
    medium: each.medium,
    speaker: each.speaker,
    confidence: each.confidence,
    speaker_confidence: each.speakerConfidence,
  }));
  const fields = [
    id,
    ["text", JSON.stringify(text)],
    ["quotations", JSON.stringify(entries)],
    ...withCorrectedSpeakers(others, text, quotations),
    ["checked", JSON.stringify(isChecked)],
  ];
  const line = fields.map(([name, json]) => `${JSON.stringify(name)}: ${json}`).join(", ");
  // Some programs take these for line ends.
  return `{${line.replace(UNWRITABLE, escaped).replace(/[\u2028\u2029]/g, escaped)}}\n`;
}

/**
 * Note each name that the reader set, so that it is not merged again. If the article lacks it, its
 * own name goes with it, for `train` to learn from.
 * @param {[string, string][]} fields
 * @param {string} text
 * @param {Quotation[]} quotations
 */
function withCorrectedSpeakers(fields, text, quotations) {
  const all = new Map(fields);
  const names = new Map(Object.entries(JSON.parse(all.get(CORRECTED) ?? "{}") ?? {}));
  for (const { name, written, isRenamed } of quotations) {
    if (!isRenamed || !name) continue;
    names.set(name, written && !text.includes(name) ? (names.get(written) ?? written) : name);
  }
  return names.size ? all.set(CORRECTED, JSON.stringify(Object.fromEntries(names))) : all;
}

/** @param {string | number | null} value */
function csvCell(value) {
  let text = `${value ?? ""}`.replace(UNWRITABLE, escaped);
  if (FORMULA_START.test(text) && !NEGATIVE_NUMBER.test(text)) text = `'${text}`;
  if (text.length > CELL_LIMIT) text = text.slice(0, CELL_LIMIT - CUT_MARK.length) + CUT_MARK;
  return `"${text.replaceAll('"', '""')}"`;
}

/** @param {string} character */
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/**
 * @param {string} name
 * @param {string[]} lines
 */
function save(name, lines) {
  const href = URL.createObjectURL(new Blob(lines, { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
