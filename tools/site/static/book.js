// Fits equations, tables and figures to the screen.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;

  // An equation that is too wide gives way to its stacked form, which wraps.
  const fitEquations = () => {
    const wide = all("div.math:has(+ .stacked)");
    const steps = all(".stacked > p");
    for (const equation of wide) equation.classList.remove("too-wide");
    for (const step of steps) step.style.fontSize = "";
    for (const equation of wide.filter((each) => overflows(each.querySelector("mjx-container") ?? each))) {
      equation.classList.add("too-wide");
    }
    // One fraction or bracket cannot be broken, so it shrinks.
    for (const step of steps.filter(overflows)) {
      step.style.fontSize = `${(95 * step.clientWidth) / step.scrollWidth}%`;
    }
  };

  // Whatever scrolls sideways says so, and can be reached by keyboard.
  const markScrollers = () => {
    for (const box of all(".scrolls, .pst-scrollable-table-container, article pre")) {
      if (overflows(box)) box.tabIndex = 0;
      else if (!box.matches(".scrolling")) continue;
      if (!box.previousElementSibling?.matches(".scroll-hint")) {
        box.before(make("p", { className: "scroll-hint", textContent: WORDS.scroll }));
      }
      box.previousElementSibling.hidden = !overflows(box);
      box.classList.toggle("scrolling", overflows(box));
      // The edge fades while there is more, so that a cut number is not read as whole.
      box.onscroll = () => box.classList.toggle("cut", box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
      box.onscroll();
    }
  };

  const enlarge = (image) => {
    const dialog = make("dialog", { className: "enlarged", ariaLabel: WORDS.enlarged });
    const view = make("div", { tabIndex: 0 });
    const width = Math.max(image.getAttribute("width"), Math.min(image.naturalWidth, innerWidth));
    view.append(make("img", { src: image.src, alt: image.alt, width }));
    dialog.append(make("button", { textContent: WORDS.close }), view);
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    dialog.addEventListener("keydown", (key) => key.stopPropagation()); // the theme would turn the page
    document.body.append(dialog);
    dialog.showModal();
  };

  document.addEventListener("DOMContentLoaded", () => {
    // The theme has these labels in English alone.
    const labels = { ".primary-toggle": "chapters", ".secondary-toggle": "sections", ".theme-switch-button": "colours", ".btn-download-pdf-button": "print" };
    for (const [selector, word] of Object.entries(labels)) {
      for (const button of all(selector)) {
        for (const name of ["title", "aria-label", "data-bs-title", "data-bs-original-title"]) {
          if (button.hasAttribute(name)) button.setAttribute(name, WORDS[word]);
        }
      }
    }
    for (const icon of all(".theme-switch-button [title]")) icon.removeAttribute("title");
    // The header stays in view, so the link to the other edition moves there.
    for (const link of all("article .twin a")) {
      const place = make("span", { className: "twin" });
      place.append(link);
      (document.querySelector(".article-header-buttons") ?? document.querySelector("article .twin")).prepend(place);
    }
    for (const image of all(".book-figure img")) {
      const button = make("button", { className: "enlarge", textContent: WORDS.enlarge });
      image.after(button);
      for (const each of [image, button]) each.addEventListener("click", () => enlarge(image));
    }
  });

  // Both editions have the same anchors, so the link to the other keeps the reader's place.
  addEventListener("scroll", () => {
    const passed = all("article section section[id]").filter((each) => each.getBoundingClientRect().top < innerHeight / 3);
    for (const link of all(".twin a")) link.hash = passed.at(-1)?.id ?? "";
  });

  // A link within the page would leave the contents drawer open over its target.
  document.addEventListener("click", ({ target }) => target.closest("a[href]")?.closest("dialog[open]")?.close());

  window.addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    const fit = () => {
      fitEquations();
      markScrollers();
    };
    fit();
    let width = 0;
    const article = document.querySelector("article.bd-article");
    // A frame later, since fitting changes the height that is being observed.
    const observer = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width !== width) requestAnimationFrame(fit);
      width = contentRect.width;
    });
    if (article) observer.observe(article);
    document.addEventListener("toggle", fit, true);
    document.dispatchEvent(new Event("book-fitted"));
    document.documentElement.dataset.fitted = "";
  });
}
