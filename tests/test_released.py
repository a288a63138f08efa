"""What users stored with a release still opens. The links were issued by 838a849, under the secret that it saved."""

import pytest

from tests.harness import http, server

SECRET = "0123456789abcdef" * 4
TABLE = (
    "/files/.eJxtjDsKhEAQRO9SsQqmE5rvCUSkHUsc_EFP68KKd9_R2KyK96rqEybdTLgTvZhEWht6OHT8BZ3iMAv9yBUZlHHb1fOV52UyviP1eaoeCF"
    "fjE8yI5royDJsuYmnq44HUpbhD8wfF1Szy.ay6pnw.i-cqJZm008XVR3wvCatGLpaqxa0/a.csv"
)
RESULT = (
    "/files/.eJyLrlYqLsxRslIKdvVxdQ5RcEqtyizK1lGIUXLLObwkOSNVITNPITv30KYYJQXHYIU0Bbcgf1-FEoVwD9cgVwW_IgVbBXUDU3UlHaWSxK"
    "Sc1GIlq2qlEhCRkliSWJxaEp-ZAjQ8CWxqcVpOYirQyDyg6qLU4vzSouRUrPK6hkq1tTpKaflFuYlAw5SyivPzlIACSXpgViwA1b070Q.ay6pnw.hf"
    "KD6ECBcJ9psvsvYGpyXUuyyQE/b.json"
)
CHART = (
    "/files/.eJxtjj0KwkAQha8yTGMTRQubgIVKxMIfSAQLFVmTDa4Zs7i7ETV4G0_gEfRiTiJ2NsO8mfc-3qpEeyL0MQomwXABA3lTJvNgjSN6P-K9BJ"
    "VDdnw91wj9CFIYhfMpOFiOgzCAmYEeNNrdBnroxI6kRb9EV41EOGGl26qE4buaalMSkpE5u420ujCx_PtvdvB-9zDV5igYhmdqHayuYvFemBqfqbwO"
    "CsPXC2_f4iyuLNLKqkkb9POCiMspR_IrKnLc-iE3Hw_2U-g.ay6pnw.96FceNKReYIXnBHMfRDqnhnM57A/c.vl.json"
)


@pytest.fixture(scope="module")
async def upgraded(tmp_path_factory):
    cache = tmp_path_factory.mktemp("released")
    (cache / "demo").mkdir()
    (cache / "demo" / "secret").write_text(SECRET)
    async with server(demo=True, cache_dir=cache, link_seconds=100 * 365 * 86_400) as own:
        yield own


async def test_links_to_a_table_a_result_and_a_chart(upgraded):
    table, result, chart = [await http("GET", upgraded.url + path) for path in (TABLE, RESULT, CHART)]
    assert table.text.splitlines() == ["Nr,Bezirk,Fläche in km²", "01,Mitte,39.4"]
    assert result.json() == [{"Bezirk": "Spandau", "f": 91.88}]
    assert chart.json()["vconcat"][0]["data"]["values"] == [{"x": "Spandau", "y": 91.88}]
