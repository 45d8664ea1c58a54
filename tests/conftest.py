import pytest


class Bar:
    def __init__(self):
        self.n, self.stops, self.closed = 0.0, [], False

    def update(self, step):
        self.n += step
        self.stops += [self.n] if step else []

    def close(self):
        self.closed = True


@pytest.fixture
def made(monkeypatch):
    """The progress bars made so far, each with the places where it stopped."""
    made = []
    monkeypatch.setattr(
        "softmaxlab._support.bars.new_bar",
        lambda _: made.append(Bar()) or made[-1],
    )
    return made
