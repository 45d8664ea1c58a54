"""A report replaces only an unchanged report."""

import pytest

from softmaxlab.report.files import write_report


@pytest.mark.parametrize("name", ["my.html", "my.pdf"])
@pytest.mark.parametrize(
    "change",
    [
        lambda old: old.replace(b"second", b"edited"),
        lambda old: old + b"x",
        lambda _: b"",
    ],
)
def test_a_report_is_replaced_until_someone_changes_it(name, change, tmp_path):
    write_report(path := tmp_path / name, b"first")
    write_report(path, b"second")
    assert path.read_bytes().startswith(b"second")
    path.write_bytes(changed := change(path.read_bytes()))
    with pytest.raises(FileExistsError, match="--output"):
        write_report(path, b"third")
    assert path.read_bytes() == changed and [*tmp_path.iterdir()] == [path]
