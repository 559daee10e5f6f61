// Search and filters. The page is complete without them: they only hide parts of it.
"use strict";

const byId = (id) => document.getElementById(id);
const [form, search, speaker, kind, confidence] =
  ["filters", "search", "speaker", "kind", "confidence"].map(byId);
const speakerButtons = document.querySelectorAll("tbody button");

// Search ignores case, accents and the shape of apostrophes.
const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").toLowerCase();
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function readArticle(element) {
  const title = element.querySelector("h3")?.textContent ?? "";
  const quotations = [];
  for (const label of element.querySelectorAll(".label")) {
    const { q, speaker, kind, confidence } = label.dataset;
    quotations[q] = { speaker, kind, confidence: Number(confidence), parts: [label], roles: {} };
  }
  for (const mark of element.querySelectorAll("mark")) {
    const quotation = quotations[mark.dataset.q];
    quotation.parts.push(mark);
    const role = mark.classList[0];
    quotation.roles[role] = (quotation.roles[role] ?? "") + mark.textContent;
  }
  for (const quotation of quotations) {
    quotation.words = fold([title, quotation.speaker, ...Object.values(quotation.roles)].join(" "));
  }
  const prose = [...element.querySelector(".text").childNodes]
    .filter((node) => !node.classList?.contains("label"))
    .map((node) => node.textContent);
  return { element, quotations, words: fold(`${title} ${prose.join("")}`) };
}

const elements = [...document.querySelectorAll("article")];
const articles = [];

function readNext(count) {
  articles.push(...elements.slice(articles.length, articles.length + count).map(readArticle));
}

// Index a few articles at a time, so that neither loading nor the first search waits for them all.
function readInBackground() {
  readNext(20);
  if (articles.length < elements.length) setTimeout(readInBackground);
}

function applyFilters() {
  readNext(elements.length);
  const terms = fold(search.value).split(/\s+/).filter(Boolean);
  const wanted = { speaker: speaker.value, kind: kind.value, confidence: Number(confidence.value) };
  const isFiltered = Boolean(wanted.speaker || wanted.kind || wanted.confidence);
  const hasTerms = ({ words }) => terms.every((term) => words.includes(term));
  const matches = (quotation) =>
    (!wanted.speaker || quotation.speaker === wanted.speaker) &&
    (!wanted.kind || quotation.kind === wanted.kind) &&
    quotation.confidence >= wanted.confidence &&
    hasTerms(quotation);

  let shownQuotations = 0;
  let shownArticles = 0;
  for (const article of articles) {
    const found = new Set(article.quotations.filter(matches));
    for (const quotation of article.quotations) {
      for (const part of quotation.parts) part.classList.toggle("off", !found.has(quotation));
    }
    const isShown = found.size > 0 || (!isFiltered && hasTerms(article));
    article.element.hidden = !isShown;
    shownQuotations += found.size;
    if (isShown) shownArticles += 1;
  }

  byId("count").textContent =
    `${counted(shownQuotations, "quotation")} in ${counted(shownArticles, "article")}`;
  byId("nothing").hidden = shownArticles > 0;
  byId("threshold").textContent = wanted.confidence.toFixed(2);
  for (const button of speakerButtons) {
    button.setAttribute("aria-pressed", button.value === wanted.speaker);
  }
  window.scrollTo(0, 0);
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => {
  form.reset();
  applyFilters();
});
for (const button of speakerButtons) {
  button.addEventListener("click", () => {
    speaker.value = speaker.value === button.value ? "" : button.value;
    applyFilters();
  });
}
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});
readInBackground();
