import os
import shutil
from pathlib import Path

import pytest

import app
from app import Settings
from app.cache.bounded import BoundedCache
from app.cache.files import CachedFile, Entry
from app.cache.version import cache_version


@pytest.fixture
def package(tmp_path):
    return shutil.copytree(Path(app.__file__).parent, tmp_path / "app", ignore=shutil.ignore_patterns("__pycache__"))


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        ("readers/deep/down/new.py", True),
        ("brand_new/codes.toml", True),
        ("geo/crs.py", True),
        ("tools/new.py", False),
        ("geo/__pycache__/crs.pyc", False),
    ],
)
def test_the_version_sees_every_file_that_can_shape_a_table(package, file, counts):
    (package / file).parent.mkdir(parents=True, exist_ok=True)
    (package / file).write_text("changed")
    assert (cache_version(package) != cache_version()) == counts


def test_the_version_sees_the_libraries(package, monkeypatch, tmp_path):
    before = cache_version()
    installed = tmp_path / "libraries" / "polars-99.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: polars\nVersion: 99\n")
    monkeypatch.syspath_prepend(installed.parent)
    assert cache_version(package) != before


def put(cache, key, size=1_000):
    with cache.scratch() as folder:
        return cache.put(key, Entry(file=CachedFile.write(folder / "file", b"x" * size)))


async def stored(cache, *keys):
    for key in keys:
        put(cache, key, 300_000)
        await cache.make_room()


def kept(cache, keys):
    return "".join(key for key in keys if cache.get(key, Entry))


def small_cache(folder):
    return BoundedCache(Settings(demo=True, cache_dir=folder, cache_mb=1))


async def test_the_least_recently_used_goes_first_also_after_a_restart(tmp_path):
    cache = small_cache(tmp_path)
    await stored(cache, *"abc")
    assert cache.get("a", Entry)
    await cache.close()
    await stored(cache := small_cache(tmp_path), "d")
    assert kept(cache, "abcd") == "acd"


async def test_only_the_first_write_scans_the_folder(tmp_path, monkeypatch):
    await stored(cache := small_cache(tmp_path), "a")
    scanned, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: scanned.append(path) or scandir(path))
    await stored(cache, *"bcde")
    assert kept(cache, "abcde") == "cde" and cache.folder not in scanned


@pytest.mark.parametrize("fault", ["deleted", "damaged", "not written before a kill"])
async def test_the_bound_holds_when_the_index_is_lost(tmp_path, fault):
    await stored(cache := small_cache(tmp_path), *"ab")
    index = cache.folder.with_suffix(".sqlite")
    if fault == "deleted":
        index.unlink()
    elif fault == "damaged":
        index.write_bytes(b"no database" * 500)
    else:
        put(cache, "x", 300_000)
        cache = small_cache(tmp_path)
    await stored(cache, *"cde")
    assert kept(cache, "abxcde") == "cde"
