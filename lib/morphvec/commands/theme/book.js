// What the theme leaves undone for a small screen. The pages can be read without it.

function make(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Keep the labels of the rows in view, as far as they leave room for the figures.
function pinLabels(box, table) {
  const cells = [...table.querySelectorAll("th, td")];
  cells.forEach((cell) => cell.classList.remove("pinned"));
  const start = table.getBoundingClientRect().left;
  const firstValue = table.querySelector(".dataframe tbody td, tbody tr > :nth-child(2):is(td)");
  const labelsEnd = firstValue ? firstValue.getBoundingClientRect().left - start : 0;
  const room = Math.min(labelsEnd + 2, 0.6 * box.clientWidth);
  const places = cells.map((cell) => cell.getBoundingClientRect());
  cells.forEach((cell, index) => {
    if (places[index].right - start <= room) {
      cell.classList.add("pinned");
      cell.style.left = `${Math.max(0, places[index].left - start - 1)}px`;
    }
  });
}

// Say so when a table or a formula is wider than the page.
function watchWidth(box) {
  const table = box.querySelector("table");
  const cue = make("p", "cue", table ? "Scroll sideways for more columns →" : "Scroll sideways →");
  box.before(cue);
  box.classList.add("scroller");
  const fade = () => {
    box.classList.toggle("more", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
  };
  box.addEventListener("scroll", fade);
  new ResizeObserver(() => {
    cue.hidden = box.scrollWidth <= box.clientWidth + 2;
    if (table && !cue.hidden) pinLabels(box, table);
    fade();
  }).observe(box);
}

// A tap shows a figure at its full size, with the place that was tapped in the middle.
function enlargeOnTap(link) {
  const picture = link.querySelector("img");
  link.after(make("p", "cue tap", "Tap the figure to enlarge it."));
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const dialog = make("dialog", "enlarged");
    const large = Object.assign(new Image(), { src: picture.src, alt: picture.alt });
    large.style.width = `${Math.max(picture.naturalWidth, 0.95 * innerWidth)}px`;
    dialog.append(make("button", "", "Close"), large);
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
    const place = picture.getBoundingClientRect();
    const scale = large.clientWidth / place.width;
    dialog.scrollTo(
      (event.clientX - place.left) * scale - dialog.clientWidth / 2,
      (event.clientY - place.top) * scale - dialog.clientHeight / 2,
    );
  });
}

function nameTheChapter() {
  const current = () => document.querySelector(".bd-docs-nav li.current > a");
  const title = current()?.textContent ?? "morphvec";
  document.querySelector(".header-article-items__start")?.append(make("span", "chapter", title));
  document.querySelector(".bd-header-article .primary-toggle")?.addEventListener("click", () => {
    setTimeout(() => current()?.scrollIntoView({ block: "center" }), 50); // once the menu is open
  });
}

// The excerpt under a result of the search comes from the page itself, solutions and all.
function keepSolutionsOutOfExcerpts() {
  const textOf = Search.htmlToText;
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(".solution, summary").forEach((part) => part.remove());
    return textOf(page.documentElement.outerHTML, anchor);
  };
}

addEventListener("load", () => {
  const wide = ".formula, .output.text_html > div, .pst-scrollable-table-container";
  document.querySelectorAll(wide).forEach(watchWidth);
  document.querySelectorAll("a.image-reference").forEach(enlargeOnTap);
  nameTheChapter();
});
addEventListener("DOMContentLoaded", () => {
  if (typeof Search !== "undefined") keepSolutionsOutOfExcerpts();
});
