import json
import re
from functools import cache
from string import ascii_letters, ascii_lowercase, digits

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters
from pydantic import SecretStr
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse

from app import Settings
from app.companions.datasf import tools
from app.companions.datasf.demo import SOCRATA
from app.companions.datasf.settings import DataSfSettings
from app.companions.datasf.socrata import Socrata
from app.companions.datasf.soql import correct_fields, limited
from app.core.failures import Failure, Invalid
from app.mcpkit.operation import Operation
from app.net.client import HttpClient
from app.wording import word
from tests.harness import COMMAND, Endpoint, server, serving

TOKEN = "sesame-token"
FIELDS = ["incident_number", "neighborhood", "response_minutes", "selects", "counts"]
HALF_AN_ID = st.text(ascii_lowercase + digits, min_size=4, max_size=4)
QUERY = Operation(tools.query_datasf)


class LoopbackSocrata:
    def __init__(self):
        self.requests, self.answers = [], {}

    async def __call__(self, scope, receive, send):
        self.requests.append(Request(scope))
        await next((answer for key, answer in self.answers.items() if key in scope["path"]), SOCRATA)(
            scope, receive, send
        )


@pytest.fixture(scope="module")
def socrata():
    return LoopbackSocrata()


@pytest.fixture(scope="module")
async def datasf(socrata, portal, tmp_path_factory):
    async with serving(socrata) as url:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("BERLIN_MCP_DATASF_URL", url)
            patch.setenv("BERLIN_MCP_DATASF_DISCOVERY_URL", f"{url}/api/catalog/v1")
            patch.setenv("SOCRATA_APP_TOKEN", TOKEN)
            async with server(
                **portal.settings(tmp_path_factory.mktemp("datasf")), companions="datasf", request_attempts=1
            ) as own:
                yield Endpoint(own.url, "/datasf/mcp")


def rows_of(text):
    return json.loads(re.search(r"```json\n(.*)\n```", text, re.S)[1])


async def test_search_and_list(datasf, socrata):
    assert [row[0] for row in (await datasf.call("search_datasf", query="tree")).rows] == ["tree-0001"]
    sent = socrata.requests[-1]
    assert (sent.query_params["domains"], sent.query_params["search_context"], sent.headers["x-app-token"]) == (
        "data.sf.gov",
        "data.sf.gov",
        TOKEN,
    )
    listed = await datasf.call("list_datasf", category="Public Safety", sort="popular")
    assert listed.rows[0][::2] == ["fire-0002", "Public Safety"] and socrata.requests[-1].query_params[
        "order"
    ].startswith("page_views")


async def test_schema_and_a_corrected_query(datasf):
    first, second = [await datasf.call("get_schema", dataset_id="fire-0002") for _ in range(2)]
    assert first.rows[0] == ["Incident Number", "incident_number", "number"]
    assert "cache" not in first.text and "cache" in second.text
    asking = {
        "dataset_id": "fire-0002",
        "soql": "SELECT neighbourhood, count(*) AS n GROUP BY neighbourhood ORDER BY neighbourhood",
    }
    reply = await datasf.call("query_datasf", **asking)
    assert (
        rows_of(reply.text)[0] == {"neighborhood": "Marina", "n": "15"}
        and '"neighbourhood" to "neighborhood"' in reply.text
    )
    assert "neighbourhood" in await datasf.refusal("validation", "query_datasf", **asking, auto_correct=False)


@pytest.mark.parametrize(
    ("status", "kind"),
    [(400, "validation"), (404, "not_found"), (429, "rate_limit"), (403, "api_error"), (500, "api_error")],
)
async def test_socratas_errors_keep_their_message_and_never_the_token(datasf, socrata, status, kind):
    socrata.answers[f"fail-0{status}"] = JSONResponse({"error": True, "message": f"No luck with {TOKEN}"}, status)
    said = await datasf.refusal(kind, "get_schema", dataset_id=f"fail-0{status}")
    assert "No luck with" in said and TOKEN not in said


async def test_the_token_follows_no_redirect(datasf, socrata):
    elsewhere = LoopbackSocrata()
    async with serving(elsewhere) as url:
        socrata.answers["move-0000"] = RedirectResponse(f"{url}/api/views/tree-0001.json")
        await datasf.call("get_schema", dataset_id="move-0000")
    assert "x-app-token" not in elsewhere.requests[0].headers


async def test_companions_are_apart_and_off_by_default(datasf, demo):
    async with Endpoint(datasf.url).client() as berlin:
        assert "query_datasf" not in {tool.name for tool in (await berlin.list_tools()).tools}
    assert "/datasf/mcp" not in {route.path for route in demo.app.routes}


async def test_the_demo_over_stdio():
    process = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "--stdio", "--server", "datasf", "--demo"])
    async with Client(process) as client:
        text = (
            (await client.call_tool("query_datasf", {"dataset_id": "tree-0001", "soql": "SELECT count(*) AS n"}))
            .content[0]
            .text
        )
    assert rows_of(text) == [{"n": "1200"}] and "Sample data" in text


@given(
    st.text("ab1-A/.\n", max_size=10) | st.builds("{}-{}".format, HALF_AN_ID, HALF_AN_ID),
    st.integers(0, 4_100) | st.just(4_001),
)
def test_ids_and_lengths_are_validated(dataset_id, length):
    valid = re.fullmatch(r"[a-z0-9]{4}-[a-z0-9]{4}", dataset_id) and 1 <= length <= 4_000
    try:
        QUERY.arguments({"dataset_id": dataset_id, "soql": "x" * length})
    except Invalid as refusal:
        assert not valid and ("dataset_id:" in word(refusal) or "soql:" in word(refusal))
    else:
        assert valid


@given(st.sampled_from(FIELDS[:3]), st.integers(1, 6))
def test_only_field_names_are_corrected(field, at):
    slip = field[:at] + field[at + 1 :]
    template = "select count({name}), `{name}`, {slip}(1), :{slip}, unknown where a = '{slip}' or b = \"{slip}\""
    assert correct_fields(template.format(name=slip, slip=slip), FIELDS, 0.8) == (
        template.format(name=field, slip=slip),
        {slip: field},
    )
    aliased = f"select 1 as {slip} order by {slip}"
    assert correct_fields(aliased, FIELDS, 0.8) == (aliased, {})
    assert correct_fields(f"select {slip}", FIELDS, 1)[1] == {}


@given(
    st.integers(1, 10_000),
    st.sampled_from(["SELECT *", "SELECT a WHERE b = 'limit 5'", "SELECT a LIMIT 9 |> SELECT a"]),
)
def test_a_limit_is_added_once(rows, soql):
    assert limited(soql, rows) == limited(limited(soql, rows), 7) == f"{soql}\nLIMIT {rows}"


@cache
def read_once():
    """Reading settings takes longer than an example does."""
    return DataSfSettings(url="http://127.0.0.1"), Settings(request_attempts=1)


def in_process(transport, **settings):
    own, general = read_once()
    return Socrata(own.model_copy(update=settings), HttpClient(general, transport))


@given(st.integers(0, 1_200), st.integers(1, 1_300))
async def test_a_result_is_whole_or_marked_as_cut(size, most):
    socrata = in_process(httpx2.ASGITransport(SOCRATA), max_rows=most)
    text = await tools.query_datasf(socrata, "tree-0001", f"SELECT tree_id WHERE tree_id < {size}")
    rows = rows_of(text)
    assert rows == [{"tree_id": str(n)} for n in range(len(rows))] and len(rows) <= most and len(text) <= 20_000
    assert ("was cut" in text) == (len(rows) < size)


@given(st.lists(st.sampled_from(["tree-0001", "fire-0002"]), max_size=6), st.sampled_from([300, 1e-9]))
async def test_a_schema_is_fetched_once_while_fresh(asked, seconds):
    far_end = LoopbackSocrata()
    socrata = in_process(httpx2.ASGITransport(far_end), schema_seconds=seconds)
    cached = [(await socrata.schema(dataset_id))[1] for dataset_id in asked]
    assert cached == [seconds > 1 and dataset_id in asked[:at] for at, dataset_id in enumerate(asked)]
    assert len(far_end.requests) == cached.count(False)


@given(st.text(ascii_letters + digits, min_size=20, max_size=25), st.sampled_from([200, 400, 403, 429]))
async def test_an_echoed_token_reaches_no_reply(token, status):
    def echo(request):
        said = {"message": request.headers["x-app-token"]}
        return httpx2.Response(status, json=[said] if status == 200 else said)

    socrata = in_process(httpx2.MockTransport(echo), app_token=SecretStr(token))
    try:
        text = await tools.query_datasf(socrata, "tree-0001", "SELECT *", auto_correct=False)
    except Failure as failure:
        text = word(failure)
    assert token not in text and "[hidden]" in text
