import os
from pathlib import Path

import pytest

from compilerkit_core.cache import Cache, content_key, fingerprint
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.files import read_source, replacing, write_atomic
from compilerkit_core.watch import changes


@pytest.mark.parametrize(
    "data", [b"\xc3\xa9\nb\n", b"\xef\xbb\xbf\xc3\xa9\r\nb\r\n", b"\xc3\xa9\rb\r"]
)
def test_files_as_people_save_them(tmp_path, data):
    path = tmp_path / "naïve name.txt"
    path.write_bytes(data)
    assert read_source(path).text == "é\nb\n"


def test_a_bad_byte_is_located(tmp_path):
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbfone\r\ncaf\xe9")
    with pytest.raises(DiagnosticError, match=r"(?s)not UTF-8.*0xe9.*a:2:4"):
        read_source(tmp_path / "a")


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(DiagnosticError, match="No such file"):
        read_source(tmp_path / "a")
    (tmp_path / "a").write_text("12345")
    with pytest.raises(DiagnosticError, match="limit of 4 bytes"):
        read_source(tmp_path / "a", limit=4)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as temporary:
        Path(temporary).write_text("half")
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out", "old")]


def test_writing_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o700)
    link.symlink_to(target)
    write_atomic(link, "new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (
        True,
        "new",
        0o700,
    )


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPILERKIT_CACHE_DIR", str(tmp_path))
    return Cache("test", limit=250)


def test_a_corrupt_entry_is_a_miss(cache):
    cache.put("key", b"data")
    assert cache.get("key") == b"data"
    path = Path(cache.folder, "key")
    path.write_bytes(path.read_bytes()[:-1])
    assert cache.get("key") is None


def test_an_unusable_cache_is_a_miss(cache):
    Path(cache.folder).write_text("a file where the folder should be")
    cache.put("key", b"data")
    assert cache.get("key") is None


def test_the_least_recently_used_entry_goes(cache):
    for age, key in enumerate("ab"):
        cache.put(key, bytes(100))
        os.utime(Path(cache.folder, key), (age, age))
    cache.get("a")
    cache.put("c", bytes(100))
    assert [key for key in "abc" if cache.get(key)] == ["a", "c"]


def test_keys_follow_content(tmp_path):
    assert content_key("ab", "c") != content_key("a", "bc")
    before = fingerprint(tmp_path)
    (tmp_path / "new").write_text("")
    assert fingerprint(tmp_path) != before


def test_watching_sees_a_change_made_meanwhile(tmp_path):
    (tmp_path / "a").write_text("1")
    watcher = changes(tmp_path.iterdir, interval=0.001)
    assert next(watcher) == {str(tmp_path / "a")}
    (tmp_path / "b").write_text("2")
    assert next(watcher) == {str(tmp_path / "b")}
