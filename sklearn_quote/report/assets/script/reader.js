// The dialog that shows one article.

import { articles, keptQuotations } from "report/archive.js";
import { attributeCopy } from "report/copying.js";
import { check } from "report/corrections.js";
import { byId, inputById } from "report/dom.js";
import { showEditor } from "report/editor.js";
import { drawText, selectedSpan } from "report/highlighting.js";
import { focusItem, openItem, separated } from "report/list.js";
import { setView, view } from "report/view.js";

/** @import { Article, Quotation } from "report/archive.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("reader"));
const STEP = "reading";

/** @type {(Quotation | Article)[]} */
let items = [];
/** @type {Article | undefined} */
let article;
/** @type {Quotation | Article | undefined} The item of the list that the reader is at. */
let item;
let position = -1;

export function startReader() {
  const close = () => setView({ article: "", quotation: "" });
  byId("close").onclick = close;
  dialog.onclose = () => view.article && !dialog.open && close();
  byId("previous").onclick = () => openItem(neighbour(-1), STEP);
  byId("next").onclick = () => openItem(neighbour(1), STEP);
  byId("checked").onchange = () => article && check(article, inputById("checked").checked);
  byId("text").oncopy = (event) => {
    const [start, end] = selectedSpan() ?? [0, 0];
    const own = article ? keptQuotations(article) : [];
    const quotation = own.find(({ content }) =>
      content.some((span) => span[0] < end && start < span[1]),
    );
    if (quotation) attributeCopy(event, quotation);
  };
}

/** @param {(Quotation | Article)[]} listed */
export function showReader(listed) {
  const previous = article;
  items = listed;
  article = /^\d+$/.test(view.article) ? articles[Number(view.article)] : undefined;
  if (!article) {
    dialog.close();
    if (previous && item) focusItem(item);
    return;
  }
  const current = /^\d+$/.test(view.quotation)
    ? article.quotations[Number(view.quotation)]
    : undefined;
  const found = items.indexOf(view.tab === "articles" ? article : (current ?? article));
  if (found >= 0) [item, position] = [items[found], found];
  inputById("previous").disabled = !neighbour(-1);
  inputById("next").disabled = !neighbour(1);

  const hadFocus = byId("text").contains(document.activeElement);
  draw(article, current);
  if (!dialog.open) dialog.showModal();
  if (article !== previous) byId("article").scrollTop = 0;
  const label = byId("text").querySelector("[aria-pressed=true]");
  label?.scrollIntoView({ block: article === previous ? "nearest" : "center" });
  if (hadFocus && label instanceof HTMLElement) label.focus({ preventScroll: true });
}

/** @param {-1 | 1} step */
function neighbour(step) {
  // A correction can take an item off the list, and the next one then has its position.
  const hasLeft = items[position] !== item;
  return items[hasLeft && step > 0 ? position : position + step];
}

/**
 * @param {Article} shown
 * @param {Quotation | undefined} current
 */
function draw(shown, current) {
  Object.assign(byId("article"), { lang: shown.language, dir: shown.direction });
  byId("headline").textContent = shown.headline;
  byId("origin").replaceChildren(...separated([shown.outlet, shown.date, shown.byline]));
  inputById("checked").checked = shown.checked;
  drawText(shown, current, ({ index }) => setView({ quotation: `${index}` }, STEP));
  showEditor(shown, current);
}
