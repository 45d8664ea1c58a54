"""A search puts first the section that teaches a term."""

import pytest

from tools.browser import BOOK

pytestmark = pytest.mark.notebook
TAUGHT_IN = {
    "01": ["dataset"],
    "02": ["logits"],
    "03": ["sigmoid", "multinomial logistic regression", "maximum likelihood"],
    "05": ["gradient check", "softmax Jacobian", "Jacobian"],
    "06": [
        *("training set", "test set", "generalisation"),
        *("generalization", "feature map", "RBF", "kernel", "bias-variance tradeoff"),
    ],
    "07": [
        *("ridge", "lasso", "weight decay", "regularisation path", "regularization"),
        *("hyperparameter", "validation set"),
    ],
    "11": ["grid search", "nested cross-validation"],
    "15": ["optimizer"],
    "16": ["convexity", "warm start"],
    "18": ["data leakage"],
    "19": ["class imbalance"],
    "20": ["Nyström", "nystrom", "mutual information"],
}
IN_CHINESE = {
    "03": ["交叉熵"],
    "05": ["雅可比", "Jacobian"],
    "07": ["正则化", "权重衰减"],
}
FIRST_RESULT = """term => {
    Search.performSearch(term);
    return document.querySelector("#search-results a")?.getAttribute("href") ?? "";
}"""


@pytest.mark.parametrize(("edition", "terms"), [("", TAUGHT_IN), ("zh", IN_CHINESE)])
def test_the_first_result_is_a_section_of_the_chapter_that_teaches(
    page, edition, terms
):
    page.goto((BOOK / edition / "search.html").as_uri())
    first = {
        term: page.evaluate(FIRST_RESULT, term)
        for each in terms.values()
        for term in each
    }
    assert all("#" in address for address in first.values())
    assert {
        term: address[len("chapters/") :][:2] for term, address in first.items()
    } == {term: chapter for chapter, each in terms.items() for term in each}


@pytest.mark.parametrize("text", ["zzzz", "(a[+", "<img src=x>", "-"])
def test_any_text_can_be_searched_for(page, text):
    page.goto((BOOK / "search.html").as_uri())
    page.evaluate(FIRST_RESULT, text)
    assert page.locator("#search-results h2").count() == 1
    assert page.locator("#search-results img").count() == 0
