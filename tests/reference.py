"""Writes docs/settings.md from the code and .env.example: `make docs`. A test holds the two together."""

import re
from pathlib import Path
from unittest.mock import Mock

from actions import preference_values
from bot.settings import Settings
from bot.wiring.components import build_components
from core.user import Preferences, User
from handlers.commands import COMMANDS

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "settings.md"

_TEMPLATE = """\
<!-- Written by `make docs`. Change the code or .env.example, not this page. -->
# Settings and tools

## Settings

Each is read from the environment, then from `.env` in the working folder, then from the file that `betimes setup`
writes (`~/.config/betimes/settings.env` on Linux). An empty value means unset. A bad one stops the start with a line
that names it.

{settings}

Someone taken off `BETIMES_ALLOWED_USERS` loses access at the next start and keeps their data. Putting another id first
moves the owner's role, not the old owner's data.

## Each user's preferences

Change one with `/settings NAME VALUE`, or for the owner with `betimes config set NAME VALUE`.

{preferences}

## Chat commands

{commands}

## Tools

The model, `betimes tool call NAME JSON` and `betimes mcp` share these. A `?` marks an optional argument. A time is
given in the user's own words, and a place as a name, coordinates, a saved place or `here`.

{tools}
"""


def _table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |" for line in lines)


def _arguments(spec):
    required = spec.parameters.get("required", ())
    return ", ".join(
        f"`{name}{'' if name in required else '?'}`" + (f" ({', '.join(field['enum'])})" if "enum" in field else "")
        for name, field in spec.parameters["properties"].items()
    )


def page():
    settings, nobody = Settings.model_construct(), User(0, None, "", "owner", None, Preferences(), blocked=False)
    groups = re.findall(r"((?:^# .*\n)+)((?:^#?BETIMES_\w+=.*\n)+)", (ROOT / ".env.example").read_text(), re.MULTILINE)
    toolbox = build_components(settings, Mock(), Mock(transport=None), Mock()).toolbox
    return _TEMPLATE.format(
        settings=_table(
            ["Name", "Meaning"],
            [
                [
                    "<br>".join(f"`{name}`" for name in re.findall(r"BETIMES_\w+", names)),
                    " ".join(about.replace("# ", "").split()),
                ]
                for about, names in groups
            ],
        ),
        preferences=_table(
            ["Name", "Default", "Meaning"],
            [
                [f"`{name}`", preference_values.shown(nobody, settings.defaults, name), str(option.meaning)]
                for name, option in preference_values.PREFERENCES.items()
            ],
        ),
        commands=_table(
            ["Command", "Does"],
            [[f"`/{each.name}`", str(each.summary) + " (owner)" * each.owner_only] for each in COMMANDS],
        ),
        tools=_table(
            ["Tool", "Arguments", "Does"],
            [[f"`{spec.name}`", _arguments(spec), spec.description] for spec in toolbox.specs],
        ),
    )


if __name__ == "__main__":
    PAGE.write_text(page())
