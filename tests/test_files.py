import os
import stat
import subprocess
import sys

import pytest

from sklearn_quote._core.files import atomic_write


def write(path, data, then_raise=None):
    with atomic_write(path) as file:
        file.write(data)
        if then_raise:
            raise then_raise


def test_the_old_file_stands_until_the_block_ends(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"old")
    with atomic_write(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert path.read_bytes() == b"new"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
def test_a_failure_leaves_no_trace(tmp_path, failure):
    path = tmp_path / "out"
    path.write_bytes(b"old")
    with pytest.raises(failure):
        write(path, b"new", then_raise=failure)
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_permissions_are_the_usual_ones_or_the_old_ones(tmp_path):
    usual, path = tmp_path / "usual", tmp_path / "out"
    usual.touch()
    write(path, b"first")
    assert path.stat().st_mode == usual.stat().st_mode
    path.chmod(0o600)
    write(path, b"second")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_link_stays_a_link(tmp_path):
    link = tmp_path / "link"
    link.symlink_to("real")
    write(link, b"new")
    assert link.is_symlink()
    assert (tmp_path / "real").read_bytes() == b"new"


def test_an_error_names_the_path_that_was_given(tmp_path):
    path = tmp_path / "missing" / "out"
    with pytest.raises(FileNotFoundError) as caught:
        write(path, b"")
    assert caught.value.filename == str(path)


def test_a_pipe_is_written_directly(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe, b"new")
        assert reader.read() == b"new"


def test_standard_output_that_is_a_file_is_appended_to(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"old ")
    code = (
        "from sklearn_quote._core.files import atomic_write\n"
        "with atomic_write('/dev/stdout') as file: file.write(b'new')"
    )
    with log.open("ab") as stdout:
        subprocess.run([sys.executable, "-c", code], stdout=stdout, check=True)
    assert log.read_bytes() == b"old new"
