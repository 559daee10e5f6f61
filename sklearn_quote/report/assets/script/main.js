// Starts the other modules, and draws the page again when the view or a quotation changes.

import { articles } from "report/archive.js";
import { showControls, startControls } from "report/controls.js";
import { canUndo, startCorrections, undo } from "report/corrections.js";
import { byId, counted } from "report/dom.js";
import { downloadCorrected, downloadCsv, downloadShown } from "report/downloads.js";
import { startEditor } from "report/editor.js";
import { forgetOrders, shownIn } from "report/filtering.js";
import { showList, startList } from "report/list.js";
import { showReader, startReader } from "report/reader.js";
import { prepareSearch } from "report/search.js";
import { showSpeakers, startSpeakers } from "report/speakers.js";
import { startView, view } from "report/view.js";

/** @import { Shown } from "report/filtering.js" */

const undoButtons = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".undo"));

/** @type {Shown} */
let shown;
let listedView = "";

/** @param {boolean} isCorrection */
function draw(isCorrection = false) {
  // Opening an article leaves the list behind it as it is.
  const wanted = JSON.stringify({ ...view, article: "", quotation: "" });
  if (isCorrection) forgetOrders();
  if (isCorrection || wanted !== listedView) {
    shown = shownIn(view);
    showControls();
    showSpeakers(shown.ofEveryone);
    showList(listed(), wanted === listedView);
    drawCounts();
    listedView = wanted;
  }
  showReader(listed());
}

const listed = () => (view.tab === "articles" ? shown.articles : shown.quotations);

function drawCounts() {
  const [nQuotations, nArticles] = [shown.quotations.length, shown.articles.length];
  byId("count").textContent =
    `${counted(nQuotations, "quotation")} in ${counted(nArticles, "article")}`;
  const nChecked = articles.filter((article) => article.checked).length;
  byId("n-checked").textContent = `${nChecked} of ${articles.length.toLocaleString("en")} checked`;
  for (const button of undoButtons) {
    const fallback = byId(button.closest("dialog") ? "article" : "main");
    if (!canUndo() && button === document.activeElement) fallback.focus({ preventScroll: true });
    button.hidden = !canUndo();
  }
}

/**
 * @param {string} id
 * @param {() => void} download
 */
function onDownload(id, download) {
  byId(id).onclick = () => {
    download();
    byId("downloads").removeAttribute("open");
  };
}

startCorrections(() => draw(true));
startView(draw);
startControls();
startSpeakers();
startList();
startReader();
startEditor();
onDownload("download-csv", () => downloadCsv(shown));
onDownload("download-jsonl", () => downloadShown(shown));
onDownload("download-corrected", () => downloadCorrected(articles));
for (const button of undoButtons) button.onclick = undo;
prepareSearch();
draw();
