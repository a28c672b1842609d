"use strict";
// Lights up the lines that build the chosen alternative. The page reads the same without this.
const pane = document.getElementById("source");
let chosen = null;
let lit = [];

/** @param {HTMLButtonElement | null} button */
function choose(button) {
  chosen?.setAttribute("aria-pressed", "false");
  lit.forEach((line) => line.classList.remove("lit"));
  chosen = button;
  lit = [];
  if (!button) return;
  button.setAttribute("aria-pressed", "true");
  for (const range of button.dataset.lines.split(" ")) {
    const [file, first, last] = range.split(":").map(Number);
    const lines = document.getElementById(`file-${file}`).children;
    for (let line = first; line <= Math.min(last, lines.length); line++) lit.push(lines[line - 1]);
  }
  lit.forEach((line) => line.classList.add("lit"));
  if (lit.length > 0) pane.scrollTop = lit[0].offsetTop - pane.clientHeight / 3;
}

document.addEventListener("click", (event) => {
  if (event.target.closest("a")) return;
  const button = event.target.closest(".choice")?.querySelector("button");
  if (button) choose(button === chosen ? null : button);
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") choose(null);
  if (!step || !event.target.matches("button[data-lines]")) return;
  const buttons = [...document.querySelectorAll("button[data-lines]")];
  const next = buttons[buttons.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
  choose(next);
});
