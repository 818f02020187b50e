"""The arguments of `betimes goal`. Each command imports its own work, as in `bot.cli.app`."""

from typing import Annotated, Literal

import typer

from bot.cli.process import execute

app = typer.Typer(help="Plan goals and keep to them.", no_args_is_help=True)

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _not_blank(text: str) -> str:
    if not text.strip():  # An unset shell variable must not pick a goal.
        raise typer.BadParameter("give the goal's number")
    return text


Id = Annotated[str, typer.Argument(metavar="ID", callback=_not_blank, help="The goal's number, or words of its title.")]
DeadlineOption = Annotated[
    str, typer.Option(metavar="WHEN", help='Such as 2030-03-01 or "next friday".', show_default=False)
]


@app.command()
def add(
    title: Annotated[list[str], typer.Argument(metavar="TITLE")],
    deadline: DeadlineOption = "",
    priority: Annotated[int, typer.Option(min=1, max=5, metavar="N", help="1 is critical.")] = 3,
    step: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="A step of your own; repeat it.")] = None,
    description: Annotated[str, typer.Option(metavar="TEXT", help="What it involves.")] = "",
    motivation: Annotated[str, typer.Option(metavar="TEXT", help="Why it matters.")] = "",
    json: JsonFlag = False,
) -> None:
    """Add a goal, and break it into dated steps."""
    from agenda.goals.parse import NewGoal
    from bot.cli.goal.commands import add

    new = NewGoal(" ".join(title), None, priority, motivation, tuple(step or ()), description)
    execute(lambda settings: add(settings, new, deadline, json))


@app.command("list")
def list_(
    ended_too: Annotated[bool, typer.Option("--all", help="Ended ones too.")] = False, json: JsonFlag = False
) -> None:
    """List goals with their progress."""
    from bot.cli.goal.commands import listing

    execute(lambda settings: listing(settings, ended_too, json))


@app.command()
def show(goal: Id, json: JsonFlag = False) -> None:
    """Show a goal's steps, research, reminders and timeline."""
    from bot.cli.goal.commands import show

    execute(lambda settings: show(settings, goal, json))


@app.command()
def step(
    goal: Id,
    verb: Annotated[
        Literal["done", "add", "skip", "start", "reopen", "rename", "note", "move", "date"], typer.Argument()
    ],
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STEP] [VALUE]", help="Its number or words, then any new title, note, position or date."
        ),
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Change a step: the next open one, unless one is named."""
    from bot.cli.goal.commands import step

    execute(lambda settings: step(settings, goal, verb, words or [], json))


@app.command()
def replan(goal: Id, deadline: DeadlineOption = "", json: JsonFlag = False) -> None:
    """Spread the open steps over the time left, or up to a new deadline."""
    _change(goal, "replan", deadline, json)


@app.command()
def rename(goal: Id, title: Annotated[list[str], typer.Argument(metavar="TITLE")], json: JsonFlag = False) -> None:
    """Give a goal another title."""
    _change(goal, "rename", " ".join(title), json)


@app.command()
def priority(goal: Id, level: Annotated[str, typer.Argument(metavar="N")], json: JsonFlag = False) -> None:
    """Set a goal's priority, from 1, which is critical, to 5."""
    _change(goal, "priority", level, json)


@app.command()
def research(goal: Id, json: JsonFlag = False) -> None:
    """Search the web for what would help, and keep it."""
    from bot.cli.goal.commands import look_up

    execute(lambda settings: look_up(settings, goal, json))


@app.command()
def remind(
    text: Annotated[list[str], typer.Argument(help="The task, and its time unless --at or --every gives that.")],
    at: Annotated[str | None, typer.Option(metavar="WHEN", help='Such as "tomorrow 9am".')] = None,
    every: Annotated[str | None, typer.Option(metavar="RULE", help='Such as day, weekday or "2 hours".')] = None,
    goal: Annotated[int | None, typer.Option(metavar="ID", min=1, max=10**9, help="The goal it belongs to.")] = None,
    step: Annotated[int | None, typer.Option(metavar="N", help="The step of that goal.")] = None,
    channel: Literal["chat", "desktop", "brief"] | None = None,
    json: JsonFlag = False,
) -> None:
    """Set a reminder, which falls silent with its goal or step."""
    from bot.cli.remind import remind

    execute(lambda settings: remind(settings, " ".join(text), at, every, goal, step, channel, json))


@app.command()
def tick(
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only messages and errors.")] = False,
    json: JsonFlag = False,
) -> None:
    """Do once what the service does all day, and deliver what is due."""
    from bot.cli.tick import tick

    execute(lambda settings: tick(settings, quiet, json))


def _change(goal: str, verb: str, value: str, json: bool) -> None:
    from bot.cli.goal.commands import change

    execute(lambda settings: change(settings, goal, verb, value, json))


def _add_command(verb: str, summary: str) -> None:
    @app.command(verb, help=summary)
    def command(goal: Id, json: JsonFlag = False) -> None:
        _change(goal, verb, "", json)


_add_command("smaller", "Cut ten minutes' work from the next step.")
_add_command("pause", "Pause a goal and its reminders.")
_add_command("resume", "Take a goal up again.")
_add_command("complete", "Mark a goal as achieved.")
_add_command("fail", "Give a goal up.")
_add_command("archive", "Put a goal away.")
