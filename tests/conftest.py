import gc
import inspect
import os
from contextlib import chdir

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=15)
settings.load_profile("seeded")

# A developer's own keys and hosts must not be used by a test.
for name in list(os.environ):
    if name.startswith(("BERLIN_MCP_", "ANTHROPIC_", "OPENAI_", "AZURE_OPENAI_", "DATA_LAKE_", "SOCRATA_", "RAILWAY_")):
        del os.environ[name]


def pytest_configure(config):
    """The process that only hands tests to others is spared the seconds that it takes to import the product."""
    if not config.getoption("numprocesses"):
        config.pluginmanager.import_plugin("tests.servers")


def pytest_collection_modifyitems(items):
    """Only a test that starts or calls a server has to wait for anything."""
    for item in items:
        if inspect.iscoroutinefunction(item.function):
            item.add_marker("server")


def pytest_collection_finish():
    """What has been imported stays, and would slow every later collection of garbage."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def away_from_the_developers_files(tmp_path_factory):
    """Settings are also read from .env and database.toml in the working folder."""
    with chdir(tmp_path_factory.mktemp("working")):
        yield
