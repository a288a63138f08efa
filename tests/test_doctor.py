import asyncio

from starlette.responses import HTMLResponse

from app import Settings
from app.cli import doctor
from tests.harness import COMMAND, environment


async def run_doctor(**settings):
    process = await asyncio.create_subprocess_exec(
        *COMMAND, "doctor", env=environment(**settings), stdout=asyncio.subprocess.PIPE
    )
    lines = (await process.communicate())[0].decode().splitlines()
    return process.returncode, {line[6:].partition(": ")[0]: line for line in lines}


def publish_an_office_file(portal):
    url = portal.file("Ort;Zahl\nMitte;7\nPankow;8")["url"]

    async def app(_request):
        return HTMLResponse(f"<!DOCTYPE html><script>fetch('{url}')</script>")

    portal.overrides["/opendata/live"] = app
    for name in ("dead", "live"):
        portal.dataset({"url": f"{portal.url}/opendata/{name}.csv", "format": "CSV"})


async def test_a_sound_set_up_passes(own_portal, chromium, tmp_path):
    publish_an_office_file(own_portal)
    code, lines = await run_doctor(**own_portal.settings(tmp_path))
    assert (code, [line for line in lines.values() if not line.startswith("ok")]) == (0, [])
    assert len(lines) == 13 and "12 areas" in lines["layer alkis_bezirke:bezirksgrenzen"]
    assert "82 features match" in lines["addresses"] and "4 rows" in lines["stations"]
    assert f"{len(own_portal.data.packages)} datasets" in lines["catalogue"] and "2 rows" in lines["statistics office"]


async def test_each_fault_gets_its_line_and_cure(own_portal, tmp_path):
    async def maintenance(_request):
        return HTMLResponse("<html><title>Wartung</title>")

    publish_an_office_file(own_portal)
    own_portal.overrides["/services/wfs/postleitzahlen"] = maintenance
    (tmp_path / "file").write_text("")
    code, lines = await run_doctor(**own_portal.settings(tmp_path / "file" / "cache"), chromium_path=tmp_path / "none")
    failed = {name: line for name, line in lines.items() if line.startswith("FAIL")}
    assert code == 1
    assert set(failed) == {"cache folder", "layer postleitzahlen:postleitzahlen", "browser", "statistics office"}
    assert "RAILWAY_RUN_UID" in failed["cache folder"] and "Wartung" in failed["layer postleitzahlen:postleitzahlen"]


async def test_too_little_memory_is_a_fault(tmp_path, monkeypatch):
    (tmp_path / "memory.max").write_text("256000000\n")
    monkeypatch.setattr("app.core.machine._CONTAINER_LIMITS", [tmp_path / "memory.max"])
    # The budget counts this process too, which the tests before have made large.
    settings = Settings(demo=True, cache_dir=tmp_path, memory_mb=8_000)
    found = [diagnosis async for diagnosis in doctor.examine(settings)]
    assert [(diagnosis.name, "256 MB" in diagnosis.text) for diagnosis in found if not diagnosis.is_sound] == [
        ("memory", True)
    ]
