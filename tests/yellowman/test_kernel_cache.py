import errno
import os
import time
from pathlib import Path

import pytest

from yellowman import jit


def double(x):
    return 2 * x


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Makes the kernel as a new process would."""
    monkeypatch.setenv("YELLOWMAN_KERNELS", str(tmp_path))
    monkeypatch.setattr(jit, "KERNELS", [])
    return lambda: jit.kernel(double)


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


def test_a_damaged_kernel_is_compiled_and_kept_again(fresh, tmp_path):
    fresh()(1)
    (file,) = tmp_path.rglob("*.nbc")
    for damage in (flipped, lambda data: data[:100], lambda data: b""):
        file.write_bytes(damage(file.read_bytes()))
        for hits in (0, 1):
            kernel = fresh()
            assert (kernel(4), len(kernel.stats.cache_hits)) == (8, hits)


def test_one_signature_is_never_served_for_another(fresh, tmp_path):
    fresh()(1), fresh()(1.5)
    first, second = tmp_path.rglob("*.nbc")
    second.write_bytes(first.read_bytes())
    assert (fresh()(3), fresh()(1.25)) == (6, 2.5)


@pytest.mark.parametrize("failing", ["write_bytes", "mkdir"])
def test_kernels_run_when_the_disk_is_full(fresh, tmp_path, monkeypatch, failing):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, failing, full)
    assert fresh()(4) == 8
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_compiling_removes_only_kernels_that_have_long_been_unused(fresh, tmp_path):
    days = {"a" * 16: 61, "b" * 16: 59, "c" * 16: 61, "mine": 61}
    for name, age in days.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / ("notes.txt" if name[0] == "c" else "old.nbc")).touch()
        os.utime(tmp_path / name, (0, time.time() - age * 24 * 3600))
    fresh()(1)
    assert [name for name in days if not any((tmp_path / name).glob("*"))] == ["a" * 16]
    assert not (tmp_path / ("a" * 16)).exists()


def test_loading_a_kernel_counts_as_using_it(fresh, tmp_path):
    fresh()(1)
    (folder,) = tmp_path.iterdir()
    os.utime(folder, (0, 0))
    fresh()(1)
    assert folder.stat().st_mtime > 0
