"""The command line. Each command imports its own work, so that none pays for another's."""

import gc
import io
import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.goal import app as goal_commands
from bot.cli.process import execute, settings_with_proxy
from bot.settings import load_settings
from core.errors import BetimesError
from storage import schema

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
config = typer.Typer(help="Show or change the owner's preferences.", no_args_is_help=True)
app.add_typer(config, name="config")
tool = typer.Typer(help="List the model's tools, or call one.", no_args_is_help=True)
app.add_typer(tool, name="tool")
app.add_typer(goal_commands.app, name="goal")


@app.callback(invoke_without_command=True)
def default(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """A personal assistant that speaks first when it matters. Alone: `run` with a token, else `chat`."""
    if version:
        from importlib import metadata

        print(f"Betimes {metadata.version('betimes')}, data format {len(schema.scripts())}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        (run if load_settings().telegram_token else chat)()


@app.command()
def run() -> None:
    """Run the Telegram bot."""
    from bot.cli.run import run

    execute(run, service=True)


@app.command()
def chat() -> None:
    """Talk to the same assistant in the terminal. Needs no token."""
    from bot.cli.chat import chat

    execute(chat)


@app.command()
def setup() -> None:
    """Connect Telegram and a model: asks, checks and saves."""
    from bot.cli.setup import setup

    setup(settings_with_proxy())


@app.command()
def doctor() -> None:
    """Try every configured service, and say how to fix what fails."""
    from bot.cli.doctor import doctor

    execute(doctor)


@app.command()
def replay(file: Annotated[Path, typer.Argument(help="JSON Lines of events.")]) -> None:
    """Play events in virtual time on a scratch database, and print what the bot sends."""
    from bot.channels.replay.play import replay

    execute(lambda settings: replay(settings, file))


app.command(help="Set a reminder.")(goal_commands.remind)


@app.command()
def daily(
    install: Annotated[
        bool, typer.Option("--install-reminder", help="Have the system run `goal tick`, which sends the brief too.")
    ] = False,
    uninstall: Annotated[bool, typer.Option("--uninstall-reminder", help="Undo that.")] = False,
    json: goal_commands.JsonFlag = False,
) -> None:
    """Print today's brief."""
    from bot.cli.daily import daily
    from bot.cli.system_timer import installer

    if install and uninstall:
        raise typer.BadParameter("give --install-reminder or --uninstall-reminder, not both")
    work = installer.install if install else installer.uninstall if uninstall else daily
    execute(lambda settings: work(settings, json))


@app.command()
def when(
    text: Annotated[list[str] | None, typer.Argument(help="A phrase or a whole message.")] = None,
    batch: Annotated[bool, typer.Option("--batch", help="Read JSON Lines of text, now and tz.")] = False,
) -> None:
    """Show how a phrase is understood. Nothing is set."""
    from bot.cli import when

    if batch == bool(text):
        raise typer.BadParameter("give a phrase, or --batch")
    if batch:
        gc.enable()
        return when.batch()

    execute(lambda settings: when.explain(settings, " ".join(text or ())))


@app.command()
def understand(
    text: Annotated[list[str] | None, typer.Argument(help="A message.")] = None,
    batch: Annotated[bool, typer.Option("--batch", help="Read JSON Lines of text, now and tz.")] = False,
) -> None:
    """Show how a message is read with no model. Nothing is done."""
    from bot.cli import understand

    if batch == bool(text):
        raise typer.BadParameter("give a message, or --batch")
    if batch:
        gc.enable()
        return understand.batch()

    execute(lambda settings: understand.explain(settings, " ".join(text or ())))


@app.command()
def visits(
    file: Annotated[Path, typer.Argument(help="A GPX or CSV track.")],
    zone: Annotated[
        str | None, typer.Option(help="The time zone for the table, and for times that name none (else UTC).")
    ] = None,
    json: goal_commands.JsonFlag = False,
) -> None:
    """List the visits in a track. Nothing is stored or sent."""
    from bot.cli.visits import show

    show(file, zone, json)


@app.command()
def calendar(
    file: Annotated[Path | None, typer.Argument(help="An .ics file to list. Nothing is stored.")] = None,
    export: Annotated[bool, typer.Option("--export", help="Print reminders and step deadlines as iCalendar.")] = False,
) -> None:
    """Show how a calendar file is read, or export your own."""
    from bot.cli import calendar

    if export == bool(file):
        raise typer.BadParameter("give a file, or --export")
    execute(lambda settings: calendar.show(settings, file) if file else calendar.print_export(settings))


@app.command()
def mcp() -> None:
    """Serve the owner's tools over MCP, on stdio."""
    from bot.mcp.config import require_sdk

    require_sdk()
    from bot.mcp.server import serve

    execute(serve)


@app.command()
def demo() -> None:
    """Play a week with the real service, in seconds. Needs no token, model or network."""
    from bot.cli.demo import demo

    demo()


@app.command()
def export(gpx: Annotated[bool, typer.Option("--gpx", help="Print the positions as GPX instead.")] = False) -> None:
    """Print all of the owner's data as JSON."""
    from bot.cli.data import print_export

    execute(lambda settings: print_export(settings, gpx))


@app.command()
def backup(path: Annotated[str, typer.Argument(help="A file, a folder to put one in, or - for stdout.")]) -> None:
    """Copy the database, and check the copy. It is safe while the bot runs."""
    from bot.cli.backup import back_up

    back_up(load_settings(), path)


@app.command()
def restore(path: Annotated[Path, typer.Argument(help="A backup, or - for stdin.")]) -> None:
    """Put a backup in the database's place. Stop the bot first."""
    from bot.cli.backup import restore

    restore(load_settings(), path)


@app.command()
def health() -> None:
    """Exit with 0 if a service is alive on the data folder, and nothing is damaged or stuck."""
    from bot.cli.health import health

    health(load_settings())


@config.command("get")
def config_get(name: Annotated[str | None, typer.Argument()] = None) -> None:
    """Print one preference, or all of them."""
    from bot.cli.config import get

    execute(lambda settings: get(settings, name))


@config.command("set")
def config_set(name: str, value: str) -> None:
    """Change a preference, as in `config set proactive off`."""
    from bot.cli.config import change

    execute(lambda settings: change(settings, name, value))


@tool.command("list")
def tool_list() -> None:
    """Print one tool a line."""
    from bot.cli.tool import list_tools

    execute(list_tools)


@tool.command("call")
def tool_call(name: str, arguments: Annotated[str, typer.Argument(metavar="JSON")] = "{}") -> None:
    """Call a tool as the owner, and print what the model would get."""
    from bot.cli.tool import call_tool

    execute(lambda settings: call_tool(settings, name, arguments))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Where the locale is ASCII.
    try:
        app(prog_name="betimes")
    except BetimesError as error:
        from bot.channels.terminal.channel import printable

        sys.exit(printable(str(error)))  # It may quote a title.
    except Exception:
        # Through the log, whose formatter keeps secrets out of the traceback.
        logging.getLogger(__name__).exception("Betimes stopped on an error of its own")
        sys.exit(1)
