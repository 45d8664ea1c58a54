"""A search puts first the section that teaches a term."""

import pytest

from tools.browser import BOOK

pytestmark = pytest.mark.notebook
TAUGHT_IN = {
    "01": ["dataset"],
    "02": ["logits", "bias term", "decision boundary"],
    "04": ["optimizer", "SGD", "how to choose the learning rate", "mini batch size"],
    "03": [
        *("sigmoid", "multinomial logistic regression", "maximum likelihood"),
        *("cross entropy loss", "exp overflow", "why subtract the max"),
    ],
    "05": ["gradient check", "softmax Jacobian", "Jacobian", "softmax derivative"],
    "06": [
        *("training set", "test set", "generalisation"),
        *("generalization", "feature map", "RBF", "kernel", "bias-variance tradeoff"),
        *("what is overfitting", "what is a kernel", "polynomial features"),
    ],
    "07": [
        *("ridge", "lasso", "weight decay", "regularisation path", "regularization"),
        *("hyperparameter", "validation set", "L1 vs L2", "early stopping"),
    ],
    "11": ["grid search", "nested cross-validation", "k-fold cross validation"],
    "15": ["momentum", "Adam optimizer"],
    "17": ["back propagation"],
    "16": ["convexity", "warm start"],
    "18": ["data leakage"],
    "19": ["class imbalance", "imbalanced classes"],
    "20": ["Nyström", "nystrom", "mutual information"],
}
IN_CHINESE = {
    "02": ["偏置项", "决策边界"],
    "03": ["交叉熵", "交叉熵损失函数", "损失函数", "独热编码", "逻辑回归", "数值溢出"],
    "04": ["怎么选学习率", "随机梯度下降", "小批量", "SGD"],
    "05": ["雅可比", "雅克比", "Jacobian", "softmax求导", "梯度推导", "梯度检查"],
    "06": ["什么是过拟合", "核函数是什么", "训练集和测试集", "欠拟合怎么办"],
    "07": ["正则化", "权重衰减", "L2正则化", "L1和L2的区别", "早停"],
    "11": ["交叉验证", "置信区间"],
    "16": ["海森矩阵"],
    "17": ["反向传播算法"],
    "19": ["类别不均衡"],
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


def test_an_excerpt_is_prose_and_keeps_its_greek_letters(page):
    page.goto((BOOK / "search.html").as_uri())
    page.evaluate(FIRST_RESULT, "regularisation path")
    excerpts = " ".join(page.locator("#search-results .context").all_inner_texts())
    assert "as a function of λ" in excerpts
    assert not [mark for mark in ("**", "`", "$", "](", "import ") if mark in excerpts]
