// Ranks the sections that teach a term first, and opens each at the highlighted word.
{
  const CONTEXT = 110; // characters on each side of the word
  const MOST_RESULTS = 30;
  const query = (name) => new URLSearchParams(location.search).get(name) ?? "";
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // A word matches its other endings, its American spelling, and itself without accents.
  const ACCENTED = { a: "[aàáâä]", e: "[eèéêë]", o: "[oóôö]", u: "[uúü]" };
  const stem = (word) => word.replace(/(?<=\w{3}[^s])s$/, "").replace(/(?<=\w{4})(y|ie|ing|ed|(?<=ss)e)$/, "");
  const spellings = (word) =>
    stem(word)
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/(?<=[iy])[sz](?=[aei])/g, "[sz]")
      .replace(/(?<=\w{3})ou?r/g, "ou?r")
      .replace(/cent(er|re)/, "cent(?:er|re)")
      .replace(/[aeou]/g, (vowel) => ACCENTED[vowel]) + "[a-z]*";
  // A Latin word matches at a word's start. Hanzi have no spaces between their words.
  const pattern = (words) => new RegExp(`(?:(?<![a-z])|(?![a-z]))${words.map(spellings).join("[\\s\\-–的]*")}`, "gi");

  // What makes a question of a term, and the book's words for other common ones.
  const FILLER = new Set("a an and are between choose difference do does explain for how i in is it mean meaning my of on pick should term the to use versus vs we what when which why with work works".split(" "));
  const CHINESE_FILLER = /为什么|是什么|什么是|什么|怎么样?|怎样|如何|有什么|意思|区别|作用|原理|定义|公式|请问|可以|需要|[的是吗呢要用和与办]|啥/g;
  const SYNONYMS = [
    [/tradeoff/g, "trade-off"], [/\bmax(imum)?\b(?! l)/g, "largest"], [/最大值/g, "最大"], [/lambda/g, "regularisation strength"], [/back[\s-]*prop\w*/g, "backpropagation"], [/over[\s-]fit/g, "overfit"],
    [/雅[克各]比/g, "雅可比"], [/求导/g, "导数"], [/梯度检查/g, "梯度检验"], [/独热码|one-?hot编码/g, "独热"],
    [/正规化|规则化/g, "正则化"], [/泄露/g, "泄漏"], [/不均衡/g, "不平衡"], [/最大似然/g, "极大似然"],
  ];
  const wordsOf = (text) => {
    let plain = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
    for (const [other, ours] of SYNONYMS) plain = plain.replace(other, ours);
    const split = (each) => [...new Intl.Segmenter("zh", { granularity: "word" }).segment(each)].filter((word) => word.isWordLike).map((word) => word.segment);
    const telling = split(plain.replace(CHINESE_FILLER, " ")).filter((word) => !FILLER.has(word));
    return telling.length ? telling : split(plain);
  };

  // The fraction of a text that a pattern matches.
  const fraction = (text, found) => (text.match(found) ?? []).join("").length / (text.length || 1);

  const rank = (words) => {
    const sections = PROSE.pages.flatMap((page) => page.sections.map((section) => ({ ...page, section })));
    const [phrase, patterns] = [pattern(words), words.map((word) => pattern([word]))];
    const anyWord = new RegExp(patterns.map((each) => each.source).join("|"), "gi");
    // A rare word says more than a common one: its inverse document frequency.
    const weights = patterns.map((each) => Math.log(1 + sections.length / (1 + sections.filter(({ section }) => section.text.match(each)).length)));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const covered = (text) => (text.match(phrase) ? 1 : patterns.reduce((sum, each, at) => sum + (text.match(each) ? weights[at] : 0), 0) / total);
    // The more of a name the query is, and the more of the query it is, the more it is the subject.
    const likeness = (names) => Math.max(0, ...names.map((name) => covered(name) ** 2 * (0.4 + 0.6 * fraction(name, anyWord) ** 2)));
    const score = ({ page, weight, section: { anchor, heading, terms, text, code } }) => {
      const taught = likeness(PROSE.glossary[`${page}#${anchor}`] ?? []);
      const found = Math.max(taught, covered(`${heading} ${text}`), 0.6 * covered(code));
      if (found < 0.6) return 0;
      const mentions = Math.min(text.match(phrase)?.length ?? 0, 8);
      return (10 * found ** 2 + mentions + 30 * likeness([heading]) + 25 * likeness(terms) + 70 * taught) * weight;
    };
    const ranked = sections.map((each) => ({ ...each, score: score(each) })).filter((each) => each.score);
    const rarestFirst = patterns.map((each, at) => [each, weights[at]]).sort((a, b) => b[1] - a[1]).map(([each]) => each);
    return ranked.sort((a, b) => b.score - a.score).slice(0, MOST_RESULTS).map((each) => result(each, [phrase, ...rarestFirst]));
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
    const words = wordsOf(text);
    const results = words.length ? rank(words) : [];
    const list = make("ul", { className: "search" });
    list.append(...results);
    const heading = make("h2", { textContent: WORDS.results });
    document.getElementById("search-results").replaceChildren(heading, results.length ? list : WORDS.nothing);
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
