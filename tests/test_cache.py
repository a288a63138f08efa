import shutil
from pathlib import Path

import pytest

import app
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


def test_the_version_sees_the_libraries(package, monkeypatch):
    before = cache_version()
    monkeypatch.setattr("app.cache.version.version", lambda name: "99")
    assert cache_version(package) != before
