import pandas as pd
import pytest

from softmaxlab import read_table


@pytest.fixture
def read(tmp_path):
    """Save text, bytes or a frame as a new file, and read it."""

    def read(content, *arguments, encode="utf-8", **settings):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.data"
        path.write_bytes(
            content.encode(encode) if isinstance(content, str) else content
        )
        return read_table(path, *arguments, **settings)

    return read
