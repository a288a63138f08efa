import subprocess
import sys

import pytest

from app.catalog.models import dataset_from_ckan
from app.search import saved_words
from app.search.filters import Filters
from app.search.ranking import search
from app.search.saved_words import SavedWords

TITLES = ("Straßenbäume 2020", "Straßenbäume 2021", "Parkanlagen in Pankow", "Radverkehr")


def records(*titles):
    return [dataset_from_ckan({"name": f"d{at}", "title": title}) for at, title in enumerate(titles)]


def found(index, query):
    return [(hit.dataset.title, hit.match) for hit in search(index, query, Filters()).hits]


@pytest.fixture
def readings(monkeypatch):
    seen, read = [], saved_words.read_words
    monkeypatch.setattr(saved_words, "read_words", lambda datasets: seen.append(datasets) or read(datasets))
    return seen


def test_saved_words_find_what_freshly_read_ones_do(tmp_path, readings):
    fresh, restored = (SavedWords(tmp_path).index(records(*TITLES)) for _ in range(2))
    assert len(readings) == 1
    for query in ("Bäume 2020", "Park Pankow", "Verkehr", "Radverkher"):
        assert found(restored, query) == found(fresh, query) != []


def test_words_are_read_again_when_a_record_changes(tmp_path):
    SavedWords(tmp_path).index(records(*TITLES))
    changed = SavedWords(tmp_path).index(records(*TITLES[:-1], "Toiletten"))
    assert (found(changed, "Toiletten"), found(changed, "Radverkehr")) == ([("Toiletten", "Top")], [])


def test_words_of_another_version_are_read_again(tmp_path, readings, monkeypatch):
    SavedWords(tmp_path).index(records(*TITLES))
    monkeypatch.setattr(saved_words, "cache_version", lambda: "another")
    SavedWords(tmp_path).index(records(*TITLES))
    assert len(readings) == 2


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"radverk", b"xadverk")]
)
def test_damaged_words_are_read_again(tmp_path, readings, damage):
    SavedWords(tmp_path).index(records(*TITLES))
    (file,) = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert found(SavedWords(tmp_path).index(records(*TITLES)), "Radverkehr") == [("Radverkehr", "Top")]
    assert len(readings) == 2


@pytest.mark.server
def test_the_server_leaves_the_readers_the_audit_and_the_engine_to_its_workers():
    code = "import sys, app.web.application; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "app.tables.parquet" in loaded
    assert {"app.readers.assembly", "app.sql.audit.run", "duckdb"}.isdisjoint(loaded)
