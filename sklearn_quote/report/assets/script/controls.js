// The search box, the filters and the tabs.

import { byId, inputById } from "report/dom.js";
import { NO_FILTERS, setView, view } from "report/view.js";

const FIELDS = /** @type {const} */ (["search", "kind", "medium", "confidence", "sort"]);
const TABS = ["quotations", "articles"];

export function startControls() {
  for (const name of FIELDS) {
    const input = inputById(name);
    input.oninput = () => setView({ [name]: input.value }, input.tagName === "INPUT" ? name : "");
  }
  byId("reverse").onchange = () => setView({ reverse: inputById("reverse").checked ? "yes" : "" });
  byId("filters").onsubmit = (event) => event.preventDefault();
  byId("clear").onclick = () => setView(NO_FILTERS);
  for (const tab of TABS) byId(`tab-${tab}`).onclick = () => setView({ tab });
  byId("skip").onclick = () => byId("main").focus();

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement;
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    byId("search").focus();
  });

  // A narrow screen folds the filters and the table away, to leave room for quotations.
  const wide = matchMedia("(min-width: 56rem)");
  const unfold = () => {
    for (const each of document.querySelectorAll(".folds"))
      each.toggleAttribute("open", wide.matches);
  };
  wide.onchange = unfold;
  unfold();
}

export function showControls() {
  for (const name of FIELDS) {
    // Setting the same value would undo a number that is half typed, such as "0.".
    if (inputById(name).value !== view[name]) inputById(name).value = view[name];
  }
  inputById("reverse").checked = Boolean(view.reverse);
  for (const tab of TABS) byId(`tab-${tab}`).ariaPressed = `${view.tab === tab}`;
}
