import pytest

from tests.harness import server


@pytest.fixture(scope="session")
async def site(portal, tmp_path_factory):
    """No test here is about limits, and beside a browser a busy machine would miss the usual `site`'s deadline."""
    async with server(**portal.settings(tmp_path_factory.mktemp("views")), query_seconds=120) as endpoint:
        yield endpoint
