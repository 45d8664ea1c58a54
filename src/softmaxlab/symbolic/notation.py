"""The book's symbols, as SymPy objects. Indices count from 1."""

from sympy import Expr, Function, IndexedBase, KroneckerDelta, Sum, Symbol, symbols

N, M, K, B, P = SIZES = symbols("N M K B P", integer=True, positive=True)
i, j, k, l, n, m, p, d, q, r, a, c = symbols(  # noqa: E741
    "i j k l n m p d q r a c", integer=True, positive=True
)
# Each index has one range, from 1 to this.
LAST = {
    **dict.fromkeys((i, j, k, l), K),  # classes
    n: N,  # examples
    **dict.fromkeys((m, p), M + 1),  # columns of X′
    **dict.fromkeys((d, q), M),  # features
    r: B,  # draws of a batch
    **dict.fromkeys((a, c), P),  # weights, laid out as one vector
}


def array(name: str, *shape: Expr) -> IndexedBase:
    """Return an array of real numbers whose name is its TeX."""
    return IndexedBase(name, shape=shape, real=True)


# One example: features, scores, probabilities, the one-hot label and the loss.
x, x_ = array("x", M), array("x'", M + 1)
z, s, y = array("z", K), array("s", K), array("y", K)
loss = Symbol(r"\ell", real=True)
# All examples. A trailing underscore stands for the book's prime.
X_, Z, S, Y = (
    array("X'", N, M + 1),
    array("Z", N, K),
    array("S", N, K),
    array("Y", N, K),
)
W, b, W_ = array("W", M, K), array("b", K), array("W'", M + 1, K)
L, J, R = symbols("L J R", real=True)  # the mean loss, the objective, the penalty
ONE_HOT = (y, Y)

w = Symbol("w", real=True)
rate, strength = Symbol(r"\eta", positive=True), Symbol(r"\lambda", positive=True)
drawn = IndexedBase("n", shape=(B,), integer=True)  # the examples in a batch
delta = KroneckerDelta

# What each quantity is made from. This includes dependences that no formula
# states: z is some row of Z, and w is some weight.
MADE_FROM: dict[Expr, set[Expr]] = {
    W: {w},
    b: {w},
    x_: {x},
    W_: {W, b},
    z: {x_, W_},
    s: {z},
    loss: {s, y},
    X_: {x_},
    Y: {y},
    Z: {X_, W_, z},
    S: {Z, s},
    L: {S, Y, loss},
    R: {W, W_},
    J: {L, R, strength},
}
INPUTS = {x, x_, X_, W, b, W_}


def total(term: Expr, index: Symbol) -> Expr:
    """Return the sum of ``term`` over the whole range of ``index``."""
    return Sum(term, (index, 1, LAST[index]))


class partial(Function):  # type: ignore[misc]
    """∂f/∂x, or ∂²f/∂x∂y, left undone until a check needs it."""


class expectation(Function):  # type: ignore[misc]
    """The mean over all Nᴮ equally likely batches."""


class whole(Function):  # type: ignore[misc]
    """An array as one matrix, or as a column vector."""


class transpose(Function):  # type: ignore[misc]
    """The transpose of a matrix expression."""


class diag(Function):  # type: ignore[misc]
    """The square matrix with a vector on its diagonal."""
