"""The command line. Each command imports its own work, so that none pays for another's."""

import logging
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.folder import is_alive
from bot.process import as_owner, execute
from bot.settings import Settings, load_settings
from core.clock import SystemClock
from core.errors import BetimesError, OperatorError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
config = typer.Typer(help="Show or change the owner's preferences.", no_args_is_help=True)
app.add_typer(config, name="config")
tool = typer.Typer(help="List the model's tools, or call one.", no_args_is_help=True)
app.add_typer(tool, name="tool")


@app.callback(invoke_without_command=True)
def default(context: typer.Context) -> None:
    """A personal assistant that speaks first when it matters. Alone: `run` with a token, else `chat`."""
    if context.invoked_subcommand is None:
        (run if load_settings().telegram_token else chat)()


@app.command()
def run() -> None:
    """Run the Telegram bot."""
    from bot.telegram.run import run

    execute(run, service=True)


@app.command()
def chat() -> None:
    """Talk to the same assistant in the terminal. Needs no token."""
    from bot.terminal.chat import chat

    execute(chat)


@app.command()
def setup() -> None:
    """Connect Telegram and a model: asks, checks and saves."""
    from bot.setup import setup

    setup(load_settings())


@app.command()
def doctor() -> None:
    """Try every configured service, and say how to fix what fails."""
    from bot.doctor import doctor

    execute(doctor)


@app.command()
def replay(file: Annotated[Path, typer.Argument(help="JSON Lines of events.")]) -> None:
    """Play events in virtual time on a scratch database, and print what the bot sends."""
    from bot.replay.play import replay

    execute(lambda settings: replay(settings, file))


@app.command()
def remind(
    text: Annotated[list[str], typer.Argument(help="The task, and its time unless --at or --every gives that.")],
    at: Annotated[str | None, typer.Option(metavar="WHEN", help='Such as "tomorrow 9am".')] = None,
    every: Annotated[str | None, typer.Option(metavar="RULE", help='Such as day, weekday or "2 hours".')] = None,
    goal: Annotated[int | None, typer.Option(metavar="ID", min=1, max=10**9, help="The goal it belongs to.")] = None,
    step: Annotated[int | None, typer.Option(metavar="N", help="The step of that goal.")] = None,
    channel: Literal["chat", "desktop"] = "chat",
) -> None:
    """Set a reminder."""
    from bot.remind import remind

    execute(lambda settings: remind(settings, " ".join(text), at, every, goal, step, channel))


@app.command()
def when(
    text: Annotated[list[str] | None, typer.Argument(help="A phrase or a whole message.")] = None,
    batch: Annotated[bool, typer.Option("--batch", help="Read JSON Lines of text, now and tz.")] = False,
) -> None:
    """Show how a phrase is understood. Nothing is set."""
    from bot import when

    if batch == bool(text):
        raise typer.BadParameter("give a phrase, or --batch")
    if batch:
        return when.batch()

    async def work(settings: Settings) -> None:
        async with as_owner(settings) as (_, owner):
            when.explain(" ".join(text or ()), settings.defaults.caller(owner, SystemClock().now()))

    execute(work)


@app.command()
def health() -> None:
    """Exit with 0 if a service is alive on the data folder."""
    folder = load_settings().data_dir
    if not is_alive(folder):
        raise OperatorError(f"No Betimes is running on {folder}.")
    print("Betimes is running.")


@config.command("get")
def config_get(name: Annotated[str | None, typer.Argument()] = None) -> None:
    """Print one preference, or all of them."""
    from proactive import preferences

    async def work(settings: Settings) -> None:
        async with as_owner(settings) as (_, owner):
            for each in [name] if name else preferences.OPTIONS:
                value = preferences.shown(owner, settings.defaults, each)
                print(value if name else f"{each} {value}")

    execute(work)


@config.command("set")
def config_set(name: str, value: str) -> None:
    """Change a preference, as in `config set proactive off`."""
    from proactive import preferences

    async def work(settings: Settings) -> None:
        async with as_owner(settings) as (db, owner):
            owner = await preferences.change(db, owner, name, value)
            print(name, preferences.shown(owner, settings.defaults, name))

    execute(work)


@tool.command("list")
def tool_list() -> None:
    """Print one tool a line."""
    from bot.tools import list_tools

    execute(list_tools)


@tool.command("call")
def tool_call(name: str, arguments: Annotated[str, typer.Argument(metavar="JSON")] = "{}") -> None:
    """Call a tool as the owner, and print what the model would get."""
    from bot.tools import call_tool

    execute(lambda settings: call_tool(settings, name, arguments))


def main() -> None:
    try:
        app(prog_name="betimes")
    except BetimesError as error:
        sys.exit(str(error))
    except Exception:
        # Through the log, whose formatter keeps secrets out of the traceback.
        logging.getLogger(__name__).exception("Betimes stopped on an error of its own")
        sys.exit(1)
