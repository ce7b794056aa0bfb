import pytest

from common.errors import InputError
from common.files import write_whole


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (tmp_path / "kept").write_text("old")
    monkeypatch.setattr(type(tmp_path), "write_bytes", full_disk)
    with pytest.raises(InputError, match="No space"):
        write_whole(tmp_path / "kept", b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
