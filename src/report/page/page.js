"use strict";
// Marks the form at the chosen place, and keeps the reader's position with each step of history.
// Without this the page reads the same, and a place is a plain link to where its form starts.
const pane = document.getElementById("source");
const links = [...document.querySelectorAll("a")];
/** @type {HTMLAnchorElement | null} */
let chosen = null;
/** How things were before the last single click, which may turn out to be half of a double one. */
let before = { chosen, scrolled: 0 };

/** @param {HTMLAnchorElement} place */
function formAt(place) {
  const range = new Range();
  range.setStartAfter(document.getElementById(place.hash.slice(1)));
  range.setEndAfter(document.getElementById(place.dataset.end));
  return range;
}

/** Marks the form at a place, and more faintly those at the other places of its row. */
function mark(/** @type {HTMLAnchorElement | null} */ place) {
  chosen?.removeAttribute("aria-current");
  chosen?.closest(".choice").classList.remove("chosen");
  chosen = place;
  CSS.highlights.clear();
  if (!place) return;
  const row = place.closest(".choice");
  place.setAttribute("aria-current", "true");
  place.closest("details")?.setAttribute("open", "");
  row.classList.add("chosen");
  const related = new Highlight();
  row.querySelectorAll(".place").forEach((other) => related.add(formAt(other)));
  CSS.highlights.set("related", related).set("chosen", new Highlight(formAt(place)));
}

/** Scrolls the pane to show all of a form, or its start if it is taller than the pane. */
function reveal(/** @type {HTMLAnchorElement} */ place) {
  const start = document.getElementById(place.hash.slice(1));
  const end = document.getElementById(place.dataset.end);
  const [top, bottom] = [start.getBoundingClientRect().top, end.getBoundingClientRect().bottom];
  // The name of the file stays at the top of the pane.
  const heading = start.closest("section").querySelector("h2").offsetHeight;
  const ceiling = pane.getBoundingClientRect().top + pane.clientTop + heading;
  const room = pane.clientHeight - heading;
  if (top >= ceiling && bottom <= ceiling + room) return;
  pane.scrollTop += top - ceiling - Math.max(1, (room - (bottom - top)) / 3);
}

/** @param {HTMLAnchorElement | null} place */
function choose(place) {
  mark(place);
  place?.closest(".choice").scrollIntoView({ block: "nearest" });
  if (place) reveal(place);
  remember(place);
}

/** Notes the choice, and the link that is to have the focus, for a return to this step. */
function remember(/** @type {Element | null} */ focus) {
  const [place, focused] = [links.indexOf(chosen), links.indexOf(focus)];
  history.replaceState({ place, focused, scrolled: pane.scrollTop }, "");
}

/** The browser restores the position of the window. This restores the rest. */
function restore() {
  if (!history.state) return remember(null);
  const { place, focused, scrolled } = history.state;
  // The file may have been written again since.
  mark(links[place]?.matches(".place") ? links[place] : null);
  pane.scrollTop = scrolled;
  (links[focused] ?? document.getElementById(location.hash.slice(1)))?.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a");
  if (link?.matches(".place")) {
    event.preventDefault();
    return choose(link);
  }
  if (link) return remember(link);
  const row = event.target.closest(".choice");
  if (!row || event.target.closest("summary")) return;
  // A drag, or a second or third click, selects text.
  if (event.detail > 1) {
    mark(before.chosen);
    pane.scrollTop = before.scrolled;
    return remember(chosen);
  }
  before = { chosen, scrolled: pane.scrollTop };
  const place = row.contains(chosen) ? chosen : row.querySelector(".place");
  if (!place || !getSelection().isCollapsed) return;
  place.focus({ preventScroll: true });
  choose(place);
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.key === "Escape") return choose(null);
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!step || !event.target.matches(".place")) return;
  const row = event.target.closest(".choice");
  const [from, candidates] = ["ArrowLeft", "ArrowRight"].includes(event.key)
    ? [event.target, [...row.querySelectorAll(".place")]]
    : [row.querySelector(".place"), [...document.querySelectorAll(".places > :first-child")]];
  const next = candidates[candidates.indexOf(from) + step];
  if (!next) return;
  event.preventDefault();
  choose(next);
  next.focus();
});

// After this event the browser moves the focus to what the address names, so wait for that.
addEventListener("popstate", () => setTimeout(restore));
addEventListener("pageshow", () => {
  // An address that names a place, as a link opened in a new tab does.
  const named = !history.state && links.find((link) => link.matches(".place") && link.hash === location.hash);
  named ? choose(named) : restore();
});
