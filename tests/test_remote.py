"""Through mcp-remote, as Claude Desktop connects; and through nginx to two replicas."""

from contextlib import AsyncExitStack

import pytest
from mcp import Client, StdioServerParameters

from scripts.reference import DOCS
from tests.harness import Reply, environment, free_port, http, program, running, server_process

NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors;
events {{}}
http {{
  access_log off;
  client_body_temp_path {folder}; proxy_temp_path {folder};
  fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
  {site}
}}
"""


@pytest.fixture
def remote(tmp_path):
    bridge = program("mcp-remote")

    def connect(url):
        variables = environment() | {"MCP_REMOTE_CONFIG_DIR": str(tmp_path / "remote")}
        return Client(
            StdioServerParameters(command=bridge, args=[url, "--transport", "http-only", "--silent"], env=variables),
            mode="legacy",
        )

    return connect


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return Reply(result.content[0].text, False, result.content)


async def test_from_search_to_download(site, remote):
    async with remote(site.mcp) as client:
        name = (await call(client, "search_berlin_datasets", query="Fahrraddiebstahl")).ids[0]
        assert (await call(client, "get_dataset_details", dataset_id=name)).rows[0][2] == "CSV"
        assert (await call(client, "fetch_dataset_data", dataset_id=name)).line("Rows") == "1500"
        assert (await (await call(client, "download_dataset", dataset_id=name)).file()).text.count("\n") == 1_501


async def test_replicas_share_a_conversation_and_links_and_survive_a_kill(portal, remote, tmp_path):
    nginx, port = program("nginx"), free_port()
    public = f"http://127.0.0.1:{port}"
    async with AsyncExitStack() as stack:
        shared = {"stateless": True, "secret": "sesame", "public_url": public}
        replicas = [
            await stack.enter_async_context(server_process(**portal.settings(tmp_path / name), **shared))
            for name in "ab"
        ]
        # The very configuration that the manual gives.
        site = (
            (DOCS / "deployment.md")
            .read_text()
            .split("```nginx")[1]
            .split("```")[0]
            .replace("listen 8080", f"listen 127.0.0.1:{port}")
        )
        for documented, (replica, _) in zip((3001, 3002), replicas, strict=True):
            site = site.replace(f"127.0.0.1:{documented} ", replica.url.removeprefix("http://") + " ")
        (tmp_path / "nginx.conf").write_text(NGINX.format(folder=tmp_path, site=site))
        await stack.enter_async_context(
            running(nginx, "-e", tmp_path / "errors", "-c", tmp_path / "nginx.conf", url=f"{public}/health")
        )
        async with remote(f"{public}/mcp") as client:
            replies = [await call(client, "download_dataset", dataset_id="badestellen") for _ in range(4)]
            assert all(list((tmp_path / name).glob("*/tables-*/*.json")) for name in "ab")
            for replica, _ in replicas:
                assert len((await http("GET", replies[0].line("Link").replace(public, replica.url))).json()) == 12
            replicas[0][1].kill()
            for reply in replies:
                assert (await call(client, "get_schema", dataset_id="badestellen")).line("Rows") == "12"
                assert len((await reply.file()).json()) == 12
