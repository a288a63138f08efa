import json
import re
import shutil
from contextlib import asynccontextmanager
from uuid import uuid4

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from starlette.responses import PlainTextResponse

from app import Settings, create_app
from app.companions.capacity.settings import SAMPLE_FOLDER
from app.core.failures import Invalid
from tests.fake_openai import FakeOpenAi
from tests.harness import Endpoint, eventually, http, refused, server, serving

KEY = "sk-sesame"


class Staffing(Endpoint):
    """Every call is a new session, as with some real clients."""

    @asynccontextmanager
    async def client(self):
        async with (
            httpx2.AsyncClient(
                headers={"authorization": "Bearer open"}, trust_env=False, timeout=60, verify=False
            ) as authorised,
            Client(streamable_http_client(self.mcp, http_client=authorised)) as client,
        ):
            yield client

    async def draft(self, **fields):
        return value_of("REQUIREMENTS_ID", await self.call("collect_structured_requirement_data", **fields))

    async def confirm(self, draft):
        await self.call("show_pending_requirements", requirements_id=draft)
        await self.call("confirm_requirements", requirements_id=draft, confirm=True)

    async def search(self, **fields):
        await self.confirm(draft := await self.draft(**fields))
        return await self.call("find_matching_capacities", requirements_id=draft)


def value_of(name, reply):
    return re.search(rf"^{name}=(.*)", reply.text, re.M)[1]


@pytest.fixture
def capacity(portal, tmp_path, monkeypatch):
    @asynccontextmanager
    async def start(toml="", model=None, **variables):
        model = model or FakeOpenAi()
        (tmp_path / "database.toml").write_text(toml)
        async with serving(model) as url:
            usual = {
                "BERLIN_MCP_CAPACITY_TOKEN": "open",
                "BERLIN_MCP_CAPACITY_CONFIG": tmp_path / "database.toml",
                "OPENAI_BASE_URL": url,
                "OPENAI_API_KEY": KEY,
            }
            for name, value in (usual | variables).items():
                monkeypatch.setenv(name, str(value).format(model=url))
            async with server(**portal.settings(tmp_path), companions="capacity") as own:
                yield Staffing(own.url, "/capacity/mcp"), model

    return start


async def test_from_a_task(capacity):
    async with capacity() as (desk, _):
        assert [row[0] for row in (await desk.call("list_tasks")).rows] == ["T001", "T002"]
        assert "Airflow" in (await desk.call("get_task_details", task_id="T001")).line("Description")
        await desk.refusal("not_found", "get_task_details", task_id="T003")
        findings = [row[3] for row in (await desk.call("validate_task_requirements", task_id="T001")).rows]
        assert findings == ["not stored: Airflow; not described: Apache Spark", "agree", "differ"]
        draft = value_of("REQUIREMENTS_ID", await desk.call("find_capacities_for_task", task_id="T001"))
        await desk.refusal("validation", "find_capacities_for_task", task_id="T001", requirements_id=draft)
        await desk.call("confirm_requirements", requirements_id=draft, confirm=True)
        await desk.refusal("validation", "find_capacities_for_task", task_id="T002", requirements_id=draft)
        found = await desk.call("find_capacities_for_task", task_id="T001", requirements_id=draft)
    assert found.text.startswith("Using SEARCH_ID=") and json.loads(value_of("META", found))["task_id"] == "T001"
    assert "not stored: Airflow" in found.text and "| C001 | 1 | Top |" in found.text


async def test_no_search_before_requirements_are_shown_and_confirmed(capacity):
    async with capacity() as (desk, model):
        asking = {
            "requirements_id": value_of(
                "REQUIREMENTS_ID", await desk.call("extract_requirements", text="Wir brauchen jemanden für Daten.")
            )
        }

        async def is_refused():
            assert "not seen" in await desk.refusal("validation", "confirm_requirements", **asking, confirm=True)
            assert "not confirmed" in await desk.refusal("validation", "find_matching_capacities", **asking)

        await is_refused()
        await desk.call("request_requirements_confirmation", **asking)
        await desk.call("confirm_requirements", **asking, confirm=False)
        await is_refused()
        await desk.confirm(asking["requirements_id"])
        await desk.call("find_matching_capacities", **asking)
        changed = await desk.call("update_requirements", **asking, text="Auch Kafka", role="Architekt")
        assert changed.rows[0][0] == "Architekt" and "Airflow" in model.requests[-1][1]["messages"][0]["content"]
        await is_refused()
        assert "before" in await desk.refusal("validation", "update_requirements", **asking, end_date="2020-01-01")


async def test_two_callers_cannot_see_each_others_requirements(capacity):
    async with capacity() as (one, _):
        other = Staffing(one.url, "/capacity/mcp")
        first, second = await one.draft(role="Accountant"), await other.draft(role="Cloud Architect")
        await one.confirm(first)
        await other.refusal("validation", "find_matching_capacities", requirements_id=second)
        assert "Accountant" not in (await other.call("show_pending_requirements", requirements_id=second)).text
        await other.refusal("not_found", "show_pending_requirements", requirements_id=str(uuid4()))
        await other.refusal("validation", "show_pending_requirements")
        assert "UUID" in await other.refusal("validation", "get_search_results", search_id="last")


async def test_scores_pages_and_filters(capacity):
    async with capacity() as (desk, model):
        found = await desk.search(role="Accountant", competences=["Python", "SQL", "Apache Spark"])
        search = {"search_id": value_of("SEARCH_ID", found)}
        assert found.rows[0][0] == "C001" and float(found.rows[0][1]) == pytest.approx(0.8, abs=0.03)
        rest = await desk.call("get_search_results", **search, page=2)
        listed = {row[0] for row in found.rows + rest.rows}
        assert (len(found.rows), len(listed)) == (20, 24) and not listed & {"C007", "C020"}
        assert {row[2] for row in (await desk.call("get_search_results", **search, category="Low")).rows} == {"Low"}
        java = await desk.call("filter_search_results", **search, competences=["java"])
        assert java.rows and all("Java" in row[4].split(", ") for row in java.rows)
        again = await desk.call("get_search_results", **search, filter_id=value_of("FILTER_ID", java))
        assert again.rows == java.rows and again.text.splitlines()[2].startswith("FILTER_ID=")
        free = await desk.call(
            "filter_search_results",
            **search,
            role="Data Enginer",
            available_from="2027-06-01",
            available_to="2027-06-30",
        )
        assert free.rows and all(
            row[3] == "Data Engineer" and row[5] <= "2027-06-30" and row[6] >= "2027-06-01" for row in free.rows
        )
        await desk.refusal("not_found", "get_search_results", **search, filter_id=str(uuid4()))
        asked = len(model.requests)
        await desk.search(competences=["Python"])
        assert len(model.requests) == asked


async def test_confirmed_dates_filter_unless_others_are_given(capacity):
    async with capacity() as (desk, _):
        await desk.confirm(draft := await desk.draft(role="Accountant", start_date="2040-01-01"))
        late = await desk.call("find_matching_capacities", requirements_id=draft)
        other = await desk.call("find_matching_capacities", requirements_id=draft, available_to="2027-02-28")
    assert "No capacity fits" in late.text and "confirmed dates: 0 of 24" in late.text
    assert "given dates" in other.text and other.rows and all(row[5] <= "2027-02-28" for row in other.rows)


async def test_files_are_read_plainly_as_a_spreadsheet_saves_them(capacity, tmp_path):
    folder = shutil.copytree(SAMPLE_FOLDER, tmp_path / "data")
    (folder / "roles.csv").write_text("id,name\n1.10,Prüferin\n1.1,Fahrer\n")
    (folder / "competences.csv").write_text("capacity_id,name\nQuelle: 7,Größe\n", encoding="utf-8-sig")
    lines = ["id;role_id;start_date;end_date;deletion_reason", "Quelle: 7;1.10;01.03.2027;;", ";;;;"]
    (folder / "capacities.csv").write_text("\r\n".join(lines))
    async with capacity(BERLIN_MCP_CAPACITY_DATA_DIR=folder) as (desk, _):
        found = await desk.search(role="Prüferin")
    assert found.rows == [["Quelle: 7", "1", "Top", "Prüferin", "Größe", "2027-03-01", ""]]


async def test_own_files_names_and_rules_on_azure(capacity, tmp_path):
    folder = shutil.copytree(SAMPLE_FOLDER, tmp_path / "data")
    (folder / "roles.csv").rename(folder / "rollen.csv")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    toml = '[names]\nroles = "rollen"\n[matching]\nrequire_confirmation = false'
    azure = {"AZURE_OPENAI_ENDPOINT": "{model}", "AZURE_OPENAI_API_KEY": KEY}
    async with capacity(toml, BERLIN_MCP_CAPACITY_DATA_DIR=folder, BERLIN_MCP_CAPACITY_SEARCH_SECONDS=0.5, **azure) as (
        desk,
        model,
    ):
        found = await desk.call("find_capacities_for_task", task_id="T001")
        assert "Sample data" not in found.text

        async def expired():
            return "expired" in (await desk.attempt("get_search_results", search_id=value_of("SEARCH_ID", found))).text

        await eventually(expired)
    request, _ = model.requests[0]
    assert (request.url.path, request.headers["api-key"]) == ("/openai/deployments/gpt-4.1/chat/completions", KEY)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


async def test_a_failing_model_fails_the_tool_and_shows_no_key(capacity, caplog):
    async with capacity() as (desk, model):
        model.extracted = {"answer": "gern"}
        assert "not a valid set" in await desk.refusal("upstream", "extract_requirements", text="x")
        for model.status, kind in ((401, "upstream"), (500, "upstream"), (429, "rate_limit")):
            assert KEY not in await desk.refusal(kind, "extract_requirements", text="x")
    assert KEY not in caplog.text


async def test_missing_settings_are_named(capacity):
    async with capacity('[connection]\nhost = "127.0.0.1"', OPENAI_API_KEY="") as (desk, _):
        assert "OPENAI_API_KEY" in await desk.refusal("validation", "extract_requirements", text="x")
        assert "DATA_LAKE_PASSWORD" in await desk.refusal("validation", "list_tasks")


async def test_a_failing_database_is_named_without_credentials(capacity):
    async with serving(PlainTextResponse("Denied: konto7 with geheim9", 403)) as url:
        toml = f'[connection]\nhost = "127.0.0.1"\nport = {url.rpartition(":")[2]}\nhttp_scheme = "http"'
        async with capacity(toml, DATA_LAKE_USERNAME="konto7", DATA_LAKE_PASSWORD="geheim9") as (desk, _):
            said = await desk.refusal("upstream", "list_tasks")
    assert "Denied" in said and "konto7" not in said and "geheim9" not in said


async def test_http_needs_the_token(capacity, monkeypatch):
    async with capacity() as (desk, _):
        for headers in ({}, {"authorization": "Bearer shut"}):
            assert (await http("POST", desk.mcp, json={}, headers=headers)).status_code == 401
    monkeypatch.delenv("BERLIN_MCP_CAPACITY_TOKEN")
    with refused(Invalid, "CAPACITY_TOKEN"):
        create_app(Settings(demo=True, companions="capacity"))
