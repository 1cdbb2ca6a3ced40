"use strict";

// A wide register of x86-64 or AArch64, or a vector type of LLVM's.
const VECTOR = /%[yz]mm|\bv\d+\.\d|<\d+ x /g;

const all = (parent, selector) => [...parent.querySelectorAll(selector)];

// The range of an element's text between two offsets.
function textRange(element, start, end) {
  const range = new Range();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let seen = 0; walker.nextNode(); seen += walker.currentNode.length) {
    const node = walker.currentNode;
    if (start >= seen && start <= seen + node.length) range.setStart(node, start - seen);
    if (end >= seen) range.setEnd(node, Math.min(end - seen, node.length));
  }
  return range;
}

// Marks the expressions that a note is about.
function point(article, note) {
  const ranges = (note?.dataset.places.split(" ") ?? []).flatMap((place) => {
    const [line, start, end] = place.split(":");
    const source = article.querySelector(`.line[data-line="${line}"] .source`);
    return source ? [textRange(source, +start, +end)] : [];
  });
  CSS.highlights?.set("subject", new Highlight(...ranges));
}

function connect(article) {
  const aside = article.querySelector("aside");
  const tabs = all(aside, ".tab");
  const listings = all(aside, "pre");
  // The first assembly is that of the highest CPU level.
  let tab = tabs.findIndex((it) => it.textContent.startsWith("Assembly"));
  let line = null;
  let visit = 0;

  function show(scrolls) {
    aside.hidden = false;
    tabs.forEach((it, k) => it.classList.toggle("chosen", k === tab));
    listings.forEach((it, k) => (it.hidden = k !== tab));
    for (const it of all(article, "[data-line]")) it.classList.toggle("chosen", it.dataset.line === line);
    const listing = listings[tab];
    const found = all(listing, ".chosen");
    // Stretches that fit on the screen together make one stop. Those with vectors come first.
    const stops = [];
    for (const { offsetTop: top, textContent } of found) {
      const weight = textContent.split("\n").length + 4 * (textContent.match(VECTOR)?.length ?? 0);
      if (top < stops.at(-1)?.top + listing.clientHeight * 0.7) stops.at(-1).weight += weight;
      else stops.push({ top, weight });
    }
    stops.sort((a, b) => b.weight - a.weight);
    if (scrolls && stops.length) listing.scrollTop = stops[visit % stops.length].top - listing.clientHeight * 0.1;
    const number = line?.split("-")[1];
    aside.querySelector("footer").textContent =
      !line ? "Click a line's number to find its code."
      : !stops.length ? `Line ${number} has no code of its own here.`
      : stops.length === 1 || !scrolls ? `The code of line ${number} is marked.`
      : `Line ${number}, place ${(visit % stops.length) + 1} of ${stops.length}. Click its number again for the next.`;
  }

  article.addEventListener("click", ({ target }) => {
    const control = target.closest("button, pre [data-line]");
    if (!control) return;
    if (control.matches(".close")) {
      [aside.hidden, line] = [true, null];
      all(article, ".line.chosen").forEach((it) => it.classList.remove("chosen"));
      return;
    }
    const chosen = control.closest("[data-line]")?.dataset.line;
    visit = chosen && chosen === line ? visit + 1 : 0;
    line = chosen ?? line;
    if (control.matches(".tab")) tab = tabs.indexOf(control);
    show(control.matches("button"));
    if (chosen) article.querySelector(".line.chosen")?.scrollIntoView({ block: "nearest" });
  });
  article.addEventListener("mouseover", ({ target }) => point(article, target.closest(".note")));
}

const articles = all(document, "article");
const menu = document.getElementById("exports");

function choose() {
  const chosen = articles.find((it) => "#" + it.id === location.hash) ?? articles[0];
  articles.forEach((it) => (it.hidden = it !== chosen));
  if (menu) menu.value = chosen.id;
}

articles.forEach(connect);
menu?.addEventListener("change", () => (location.hash = menu.value));
addEventListener("hashchange", () => {
  choose();
  scrollTo(0, 0);
});
choose();
