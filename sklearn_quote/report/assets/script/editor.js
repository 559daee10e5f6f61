// The tools under an article, which correct its quotations.

import { add, correct } from "report/corrections.js";
import { copyQuotation } from "report/copying.js";
import { byId, inputById, tell } from "report/dom.js";
import { selectedSpan } from "report/highlighting.js";
import { guessKind, merged, movedByWord } from "report/spans.js";
import { knownSpelling } from "report/speakers.js";
import { setView } from "report/view.js";

/** @import { Article, Quotation } from "report/archive.js" */
/** @import { Span } from "report/spans.js" */

/** @type {Article} */
let article;
/** @type {Quotation | undefined} */
let current;
/** @type {Span | undefined} It is remembered, since a tap on a button ends a selection. */
let selected;

export function startEditor() {
  document.addEventListener("selectionchange", () => {
    const span = selectedSpan();
    if (!span && !byId("article").contains(getSelection()?.anchorNode ?? null)) return;
    selected = span;
    drawTools();
  });
  byId("quotation-tools").onsubmit = (event) => event.preventDefault();
  byId("speaker").onchange = () => {
    const name = knownSpelling(inputById("speaker").value);
    if (name === current?.name) return;
    const speaker = name || null;
    change("changing a speaker", {
      name,
      speaker,
      written: speaker,
      speakerConfidence: null,
      isRenamed: true,
    });
  };
  onQuotation("copy", copyQuotation);
  onQuotation("reject", ({ isRejected }) =>
    change(isRejected ? "restoring a quotation" : "rejecting a quotation", {
      isRejected: !isRejected,
    }),
  );
  for (const edge of /** @type {const} */ (["start", "end"])) {
    onQuotation(`${edge}-earlier`, ({ content }) =>
      setContent(movedByWord(article.text, content, edge, -1)),
    );
    onQuotation(`${edge}-later`, ({ content }) =>
      setContent(movedByWord(article.text, content, edge, 1)),
    );
  }
  onSelection("as-content", (span) => setContent([span]));
  onSelection("as-piece", (span) => setContent(merged([...(current?.content ?? []), span])));
  for (const role of ["cue", "source"]) {
    onSelection(`as-${role}`, (span) =>
      change(`setting a ${role}`, { [role]: [span], confidence: null }),
    );
    onQuotation(`no-${role}`, () => change(`removing a ${role}`, { [role]: [], confidence: null }));
  }
  onSelection("add", (span) => {
    add(article, [span]);
    setView({ quotation: `${article.quotations.length - 1}` });
    tell("Added. Now select its cue and its source, and type its speaker.");
  });
}

/**
 * @param {Article} shown
 * @param {Quotation | undefined} quotation
 */
export function showEditor(shown, quotation) {
  [article, current, selected] = [shown, quotation, undefined];
  inputById("speaker").value = current?.name ?? "";
  byId("reject").textContent = current?.isRejected ? "Restore" : "Reject";
  drawTools();
}

function drawTools() {
  // It keeps its room, so that the text does not move under the pointer.
  byId("quotation-tools").style.visibility = current ? "" : "hidden";
  byId("selection-tools").hidden = !selected;
  byId("role-tools").hidden = !current;
  byId("no-cue").hidden = Boolean(selected) || !current?.cue.length;
  byId("no-source").hidden = Boolean(selected) || !current?.source.length;
  const invitation = current
    ? "Select words to correct or add."
    : "Choose a quotation, or select words to add one.";
  byId("hint").textContent = selected ? "Make the selection" : invitation;
}

/**
 * @param {string} id
 * @param {(quotation: Quotation) => void} action
 */
function onQuotation(id, action) {
  byId(id).onclick = () => current && action(current);
}

/**
 * @param {string} id
 * @param {(span: Span) => void} action
 */
function onSelection(id, action) {
  byId(id).onclick = () => selected && action(selected);
}

/** @param {Span[]} content */
function setContent(content) {
  if (!content.length) return tell("A quotation needs a word. To remove it, reject it.");
  // The guess knows only double marks, so a kind that it would have missed is kept.
  const kind =
    current?.kind === guessKind(article.text, current?.content ?? []) ? null : current?.kind;
  change("moving a boundary", { content, kind, confidence: null });
}

/**
 * @param {string} label
 * @param {Partial<Quotation>} changes
 */
function change(label, changes) {
  if (current) correct(label, [current], changes);
}
