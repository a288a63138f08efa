"""Options and subcommands. Each imports what it needs when it runs, so that the others start sooner."""

import asyncio
import gc
import math
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
from pydantic import ValidationError

from app.core.failures import Failure
from app.core.settings import Settings, invalid_settings
from app.core.version import NAME, VERSION
from app.wording import word

_MAX_SOCKET_MESSAGE_BYTES = 65_536
# Longer than clients and proxies keep an idle connection, so that they close it first and never send into a closed one.
_KEEP_ALIVE_SECONDS = 75
# With Python's 700, calls in progress outlive several collections, and so set off full ones that walk the whole index.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def _serve_http(settings: Settings) -> None:
    # What the imports make lives for good: collecting it slows the start, and every later collection.
    gc.disable()
    import uvicorn

    from app.web.application import create_app

    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    uvicorn.run(
        create_app(settings),
        host=settings.host,
        port=settings.port,
        log_config=None,
        # The access log would hold signed links, and proxy headers are believed only as the settings say.
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=math.ceil(settings.shutdown_seconds),
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        ws_max_size=_MAX_SOCKET_MESSAGE_BYTES,
    )


@contextmanager
def _configured(options: dict[str, Any]) -> Iterator[Settings]:
    """The settings, with the options that were given; a fault in them ends the command with a plain message."""
    try:
        yield Settings().model_copy(update={name: value for name, value in options.items() if value})
    except ValidationError as error:
        raise click.ClickException(word(invalid_settings(error))) from None
    except Failure as failure:
        raise click.ClickException(word(failure)) from None


@click.group(
    invoke_without_command=True,
    epilog="Everything else is set by BERLIN_MCP_… environment variables or a .env file; see docs/settings.md.",
)
@click.option("--host", help="Address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(1, 65_535), help="Port to listen on.  [default: $PORT, or 3000]")
@click.option("--stdio", is_flag=True, help="Speak MCP over stdin and stdout in place of HTTP.")
@click.option(
    "--server",
    type=click.Choice(["berlin", "datasf", "capacity"]),
    default="berlin",
    help="With --stdio: which server to run.",
)
@click.option("--demo", is_flag=True, help="Serve built-in sample data; needs no network.")
@click.version_option(VERSION, prog_name=NAME)
@click.pass_context
def main(context: click.Context, /, stdio: bool, server: str, **options: Any) -> None:
    """Serve Berlin's open data over MCP."""
    from app.cli.logs import configure_logging

    if context.invoked_subcommand:
        context.obj = options
        return
    if server != "berlin" and not stdio:
        raise click.UsageError("--server needs --stdio. Over HTTP, set BERLIN_MCP_COMPANIONS.")
    with _configured(options) as settings:
        configure_logging(settings.log_level)
        if stdio:
            from app.cli.stdio import serve_stdio

            asyncio.run(serve_stdio(settings, server))
        else:
            _serve_http(settings)


@main.command()
@click.pass_obj
def doctor(options: dict[str, Any]) -> None:
    """Check the set-up and each outside service; exit with 1 on a failure."""
    from app.cli.doctor import examine
    from app.cli.logs import configure_logging

    async def report(settings: Settings) -> bool:
        all_sound = True
        async for found in examine(settings):
            click.echo(f"{'ok  ' if found.is_sound else 'FAIL'}  {found.name}: {found.text}")
            all_sound &= found.is_sound
        return all_sound

    with _configured(options) as settings:
        configure_logging("ERROR")
        sys.exit(0 if asyncio.run(report(settings)) else 1)


@main.command()
@click.option("--only", default="", help="A pattern that the datasets' names must match.")
@click.option("--sample", type=click.IntRange(1), help="Read only so many datasets, picked at random.")
@click.option("--seed", default=1, show_default=True, help="For --sample.")
@click.option("--pause", type=click.FloatRange(0), help="Seconds between requests to one host.")
@click.pass_obj
def crawl(options: dict[str, Any], only: str, sample: int | None, seed: int, pause: float | None) -> None:
    """Read what is new or changed on the portal, once, and report what opens."""
    from app.cli.crawl import Choice, crawl_once
    from app.cli.logs import configure_logging

    try:
        choice = Choice(re.compile(only), sample, seed)
    except re.error as error:
        raise click.BadParameter(str(error), param_hint="--only") from None
    with _configured(options) as settings:
        configure_logging("WARNING")
        paced = {} if pause is None else {"crawl_pause_seconds": pause}
        asyncio.run(crawl_once(settings.model_copy(update={"crawl": True, **paced}), choice))
