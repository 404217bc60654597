import os
import subprocess
import sys

import pytest

from upsolve import InputError
from upsolve.formats.files import check_outputs, replacing, save

pytestmark = pytest.mark.skipif(os.name != "posix", reason="owners, links and /dev/fd are Unix's")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").write_text("the old content")
    return tmp_path / "old"


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link", "log"])
def test_an_open_descriptor_is_written_through(tmp_path, name):
    (tmp_path / "log").write_text("earlier\n")
    (tmp_path / "link").symlink_to("/dev/stdout")
    (tmp_path / "edges.txt").write_text("a b\nb c\nc a\n")
    line = f'"$0" -m upsolve cycles edges.txt --protect-all --removed {name} >> log'
    subprocess.run(["sh", "-c", line, sys.executable], cwd=tmp_path, check=True)
    assert (tmp_path / "log").read_text() == "earlier\nc a\n1\n"


def test_a_write_protected_file_is_refused(old):
    old.chmod(0o444)
    for write in lambda: save(old, b"new"), lambda: check_outputs([old], []):
        with pytest.raises(InputError, match="old: cannot be written: it is write-protected"):
            write()
    assert old.read_text() == "the old content"


def test_a_plain_file_is_replaced_whole_and_keeps_its_owner_and_mode(old):
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(old, *owner)
    old.chmod(0o640)
    with old.open() as reader:
        save(old, b"new")
        assert reader.read() == "the old content"
    status = old.stat()
    assert (old.read_text(), status.st_uid, status.st_gid, status.st_mode & 0o777) == ("new", *owner, 0o640)


def test_a_file_whose_owner_cannot_be_kept_is_overwritten(old, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse)
    inode = old.stat().st_ino
    save(old, b"new")
    assert (old.read_text(), old.stat().st_ino, os.listdir(old.parent)) == ("new", inode, ["old"])


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_links_see_the_new_content_only_once_it_is_complete(old, link):
    link(old, other := old.with_name("other"))
    with pytest.raises(ZeroDivisionError), replacing(other) as file:
        file.write(b"half")
        file.flush()
        raise ZeroDivisionError
    assert old.read_text() == other.read_text() == "the old content"
    save(other, b"new")
    assert old.read_text() == other.read_text() == "new"
    assert sorted(os.listdir(old.parent)) == ["old", "other"]
    with pytest.raises(InputError, match="two outputs"):
        check_outputs([old, other], [])
