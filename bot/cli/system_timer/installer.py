"""`betimes daily --install-reminder` and `--uninstall-reminder`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agenda import brief_schedule
from bot.cli.output import line, print_json
from bot.cli.owner import owner_context
from bot.cli.system_timer import schedulers
from bot.cli.system_timer.script import Script, build_script, script_path
from bot.settings import Settings
from core.errors import OperatorError
from storage import users


async def install(settings: Settings, json: bool) -> None:
    async with owner_context(settings) as ctx:
        db, caller = ctx.db, ctx.caller
        script = build_script(settings)
        with _reporting_os_errors():
            written = _schedule(script)
        async with db.transaction():
            await brief_schedule.ensure(db, caller)
        brief_at = f"{(await users.get(db, caller.user_id)).preferences.brief:%H:%M}"
    warnings = list(_warnings(script))
    if json:
        return print_json({"written": written, "brief": brief_at, "log": str(script.log), "warnings": warnings})
    for place, text in written.items():
        line(f"Wrote to {place}:", "bold")
        line("".join(f"  {each}\n" for each in text.splitlines()))
    line(f"The tick runs every {schedulers.EVERY_MINUTES} minutes, and sends the brief at {brief_at}.")
    line("To undo this: betimes daily --uninstall-reminder")
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)


async def uninstall(settings: Settings, json: bool) -> None:
    path = script_path(settings)
    with _reporting_os_errors():
        removed = [place for timer in schedulers.available(path) for place in timer.uninstall()]
        removed += schedulers.remove(path)
    if json:
        return print_json({"removed": removed})
    for place in removed:
        line(f"Removed {place}.")
    if removed:
        line("A running service still sends the brief; `betimes config set brief off` ends that.")
    else:
        line("Nothing is scheduled for this data folder.")


def _schedule(script: Script) -> dict[str, str]:
    """Write the script and install it with the best scheduler. Return the text written, by place."""
    if not (found := schedulers.available(script.path)):
        where = "Task Scheduler" if os.name == "nt" else "a scheduler"
        raise OperatorError(
            f"I found no scheduler that I can set up. Have {where} run `betimes goal tick` every "
            f"{schedulers.EVERY_MINUTES} minutes in {Path.cwd()}, and turn the brief on: betimes config set brief 08:00"
        )
    if "\n" in str(script.path):
        raise OperatorError("A scheduler can't use a data folder with a line break in its name.")
    best, *others = found
    new = not script.path.exists()
    script.path.touch(mode=0o600)
    script.path.write_bytes(os.fsencode(script.text))
    try:
        written = best.install()
    except (OperatorError, OSError):
        if new:
            script.path.unlink()
        raise
    for timer in others:  # One that was the best when this last ran.
        timer.uninstall()
    return written | {str(script.path): script.text}


def _warnings(script: Script) -> Iterator[str]:
    if script.withheld:
        yield (
            f"no secret is written, so the scheduled tick lacks {', '.join(script.withheld)} from your environment. "
            "Use .env in this folder, or `betimes setup`."
        )
    if not script.has_token:
        yield f"the scheduled tick has no Telegram token, so reminders and the brief go only to {script.log}."


@contextmanager
def _reporting_os_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OperatorError(f"Can't change {error.filename}: {error.strerror}.") from None
