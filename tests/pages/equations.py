"""Scripts that find the equations which a reader cannot see whole."""

OPEN_THE_FOLDS = """(async () => {
    document.querySelectorAll("article details").forEach((fold) => (fold.open = true));
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
})()"""
# MathJax draws each character as an element, so a cut one lies outside the column.
CUT_OR_TINY = """[...document.querySelectorAll("div.math, .stacked")].flatMap((box) => {
    const column = box.parentElement.getBoundingClientRect();
    const number = box.querySelector(".eqno")?.getBoundingClientRect();
    const right = number?.left ?? column.right;
    const shown = (selector) => [...box.querySelectorAll(selector)]
      .filter((each) => each.getClientRects().length);
    const cut = shown("mjx-c").map((each) => each.getBoundingClientRect())
      .some((each) => each.right > right + 1 || each.left < column.left - 1);
    const tiny = shown("mjx-math")
      .some((each) => parseFloat(getComputedStyle(each).fontSize) < 11);
    const name = box.id || box.previousElementSibling?.id || box.textContent;
    return cut || tiny ? [`${name.slice(0, 60)}: ${cut ? "cut" : "tiny"}`] : [];
})"""
UNTYPESET = """[...document.querySelectorAll(".math:not(:has(mjx-math)), mjx-merror")]
    .map((each) => each.textContent)"""
