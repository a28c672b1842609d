// What the tests ask of a page. They look at what is drawn, as a reader would.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const drawn = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
const having = (selector, text) => all(selector).find((element) => element.textContent.includes(text));

/** The range of source that is marked. */
const marked = () => [...(CSS.highlights.get("chosen") ?? [])][0];
const markedText = () => marked()?.toString() ?? null;
const markedFile = () => marked().startContainer.closest("section").querySelector("h2").textContent;

/** Whether the corners of a box are in the window, and show something that `selector` matches. */
const isSeen = (box, selector) =>
  [[box.left + 1, box.top + 1], [box.right - 1, box.bottom - 1]].every(
    ([x, y]) => document.elementFromPoint(x, y)?.closest(selector));

/** Whether all of the marked form can be seen, or its first line if the pane is too small for it. */
function isMarkInView() {
  const fits = marked().getBoundingClientRect().height < one("#source").clientHeight - 40;
  const boxes = [...marked().getClientRects()].filter((box) => box.width > 2);
  return boxes.length > 0 && boxes.slice(0, fits ? undefined : 1).every((box) => isSeen(box, "#source ol"));
}

/** Chooses every place in turn, and lists those whose form is then out of view. */
const placesOutOfView = () =>
  all(".place").filter((place) => (place.click(), !isMarkInView())).map((place) => place.title);

/** The elements that hold more than they show. */
const clipped = (selector) =>
  all(selector)
    .filter((own) => getComputedStyle(own).overflow !== "visible" && !own.closest("svg"))
    .filter((own) => own.scrollWidth > own.clientWidth + 1 || own.scrollHeight > own.clientHeight + 1)
    .map((own) => own.id || own.className);

function pointAt(element) {
  element.scrollIntoView({ block: "nearest" });
  const box = element.getClientRects()[0];
  return [Math.round(box.left + 12), Math.round(box.top + 8)];
}

/** Where the reader is. */
const position = () => ({
  top: Math.round(scrollY),
  pane: Math.round(one("#source").scrollTop),
  focus: all("*").indexOf(document.activeElement),
  marked: markedText(),
});
