// Ranks the sections that teach a term first, and opens each at the highlighted word.
{
  const CONTEXT = 110; // characters on each side of the word
  const MOST_RESULTS = 30;
  const query = (name) => new URLSearchParams(location.search).get(name) ?? "";
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // A word matches its plural, its American spelling, and itself without accents.
  const ACCENTED = { a: "[aàáâä]", e: "[eèéêë]", o: "[oóôö]", u: "[uúü]" };
  const stem = (word) => word.replace(/(?<=\w{3}[^s])s$/, "").replace(/(?<=\w{4})(y|ie)$/, "");
  const spellings = (word) =>
    stem(word)
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/(?<=[iy])[sz](?=[aei])/g, "[sz]")
      .replace(/(?<=\w{3})ou?r/g, "ou?r")
      .replace(/cent(er|re)/, "cent(?:er|re)")
      .replace(/[aeou]/g, (vowel) => ACCENTED[vowel]) + "[a-z]*";
  const pattern = (words) => new RegExp(`(?:(?<![a-z])|(?![a-z]))${words.map(spellings).join("[\\s\\-–]*")}`, "gi");

  const score = (section, phrase, words) => {
    const all = `${section.heading} ${section.text}`;
    if (!words.every((word) => all.match(word))) return 0;
    const fraction = (text) => (text.match(phrase)?.[0].length ?? 0) / text.length;
    // The more of a heading or a bold term the phrase is, the more it is the subject.
    const [heading, term] = [[section.heading], section.terms].map((texts) => Math.max(0, ...texts.filter(Boolean).map(fraction)));
    const mentions = all.match(phrase)?.length ?? 0;
    return 1 + Math.min(mentions, 8) + (heading && 20 + 30 * heading) + (term && 10 + 30 * term);
  };

  const result = ({ page, sections, section }, patterns) => {
    const found = patterns.map((each) => new RegExp(each, "i").exec(section.text)).find(Boolean);
    const [word, at] = found ? [found[0], found.index] : ["", 0];
    const end = at + word.length;
    const inHeading = section.heading.match(patterns[0]);
    const link = make("a", {
      href: `${page}.html?${new URLSearchParams({ find: inHeading?.[0] ?? word })}#${section.anchor}`,
      textContent: [...new Set([sections[0].heading, section.heading])].join(" › "),
    });
    const before = at > CONTEXT ? `…${section.text.slice(at - CONTEXT, at).replace(/^\w*/, "")}` : section.text.slice(0, at);
    const excerpt = make("p", { className: "context" });
    excerpt.append(before, make("span", { className: "highlighted", textContent: word }));
    excerpt.append(section.text.slice(end, end + CONTEXT).replace(/\w*$/, "…"));
    const item = make("li");
    item.append(link, excerpt);
    return item;
  };

  const search = (text) => {
    const words = text.toLowerCase().replace("tradeoff", "trade-off").normalize("NFD").replace(/\p{M}/gu, "").split(/[\s\-–"]+/).filter(Boolean);
    const patterns = [words, ...words.map((word) => [word])].map(pattern);
    const ranked = PROSE.flatMap((page) =>
      page.sections.map((section) => ({
        ...page,
        section,
        score: score(section, patterns[0], patterns.slice(1)) * (page.teaches ? 1 : 0.15),
      })),
    )
      .filter((each) => each.score && words.length)
      .sort((a, b) => b.score - a.score);
    const list = make("ul", { className: "search" });
    list.append(...ranked.slice(0, MOST_RESULTS).map((each) => result(each, patterns)));
    const heading = make("h2", { textContent: WORDS.results });
    document.getElementById("search-results").replaceChildren(heading, ranked.length ? list : WORDS.nothing);
  };

  // Sphinx's own script starts the search, after this listener has run.
  document.addEventListener("DOMContentLoaded", () => {
    if (typeof PROSE !== "undefined") Search.performSearch = search;
  });

  const firstMatch = (within, word) => {
    const walker = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
    const matches = [];
    while (walker.nextNode()) {
      const text = walker.currentNode;
      const shown = !text.parentElement.closest("script, style, .stacked, mjx-container");
      if (shown && text.data.toLowerCase().includes(word)) matches.push(text);
    }
    return matches.find((text) => !text.parentElement.closest("details")) ?? matches[0];
  };

  // Only once the maths is typeset does the word stay where it is scrolled to.
  document.addEventListener("book-fitted", () => {
    const phrase = query("find").toLowerCase();
    if (!phrase) return;
    const section = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const within = section?.closest("section") ?? document.querySelector("article.bd-article");
    // A link or a formula may split the phrase.
    const word = [phrase, ...phrase.split(" ")].find((each) => firstMatch(within, each));
    if (!word) return;
    const text = firstMatch(within, word);
    const range = new Range();
    range.setStart(text, text.data.toLowerCase().indexOf(word));
    range.setEnd(text, range.startOffset + word.length);
    const mark = make("span", { className: "highlighted found" });
    range.surroundContents(mark);
    for (let fold = mark.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    mark.scrollIntoView({ block: "center", behavior: "instant" });
  });
}
