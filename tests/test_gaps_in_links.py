"""A file cannot warn, so its link serves it only with the gaps that were told when the link was given."""

import pytest
from starlette.responses import Response

from tests.harness import free_port, http, server

BY_DISTRICT = "SELECT geo_bezirk_id, count(*) AS n FROM k GROUP BY 1"
KITAS = {"k": {"dataset_id": "kitas"}}


async def gone(_request):
    return Response(status_code=404)


@pytest.fixture
def fresh_server(own_portal, tmp_path):
    """Each has the same address and secret, and an empty cache."""
    port = free_port()
    return lambda name: server(port, **own_portal.settings(tmp_path / name), secret="s" * 40)


async def links_of(own):
    replies = {
        "grouped": await own.call("query_data", sql=BY_DISTRICT, tables=KITAS, format="csv"),
        "counted": await own.call("query_data", sql="SELECT count(*) FROM k", tables=KITAS, format="csv"),
        "table": await own.call("download_dataset", dataset_id="kitas", delivery="link"),
        "chart": await own.call("create_chart", sql=BY_DISTRICT, tables=KITAS, kind="bar", x="geo_bezirk_id", y="n"),
    }
    return {name: reply.line("Link") for name, reply in replies.items()}


async def statuses(links):
    return {name: (await http("GET", link)).status_code for name, link in links.items()}


async def test_with_the_area_layers_down_only_links_that_do_without_them_are_served(own_portal, fresh_server):
    async with fresh_server("up") as own:
        given_before = await links_of(own)
    own_portal.overrides["/services"] = gone
    async with fresh_server("down") as own:
        assert await statuses(given_before) == {"grouped": 503, "counted": 200, "table": 503, "chart": 503}
        refusal = await http("GET", given_before["grouped"])
        assert "district and planning area" in refusal.text and refusal.headers["retry-after"]
        grouped = await own.call("query_data", sql=BY_DISTRICT, tables=KITAS, format="csv")
        table = await own.call("download_dataset", dataset_id="kitas", delivery="link")
        given_with_a_warning = {"grouped": grouped.line("Link"), "table": table.line("Link")}
        assert await statuses(given_with_a_warning) == {"grouped": 503, "table": 200}
    del own_portal.overrides["/services"]
    async with fresh_server("down"):
        assert len((await http("GET", given_with_a_warning["grouped"])).text.splitlines()) == 13


async def test_a_series_that_has_lost_a_year_since_is_not_served(own_portal, fresh_server):
    files = {
        year: own_portal.file(f"Haus;n\nA;{year}\nB;1") | {"name": f"Verbrauch {year}"} for year in (2019, 2020, 2021)
    }
    series = {"dataset_id": own_portal.dataset(*files.values()), "years": [2019, 2021]}

    def lose(year):
        own_portal.overrides[files[year]["url"].removeprefix(own_portal.url)] = gone

    lose(2019)
    async with fresh_server("first") as own:
        reply = await own.call("query_data", sql="SELECT sum(n) FROM t", tables={"t": series}, format="csv")
        assert "2019" in reply.warnings[0] and "4043" in (await reply.file()).text
    lose(2021)
    async with fresh_server("second"):
        refusal = await http("GET", reply.line("Link"))
        assert refusal.status_code == 503 and "2021" in refusal.text
