"""The list of tools, in the order in which they are offered. A stable order keeps prompt caches working."""

from collections.abc import Sequence

from actions.context import Services
from actions.tools import (
    agenda,
    calendar,
    clock_and_help,
    commitments,
    goals,
    habits,
    household,
    lists,
    location,
    maps,
    memory,
    reminders,
    settings,
    standing_tasks,
)
from core.tool import AnyTool


def build_tools(services: Services, web: Sequence[AnyTool]) -> list[AnyTool]:
    own = [
        tool
        for module in (reminders, goals, memory, calendar, lists, agenda, commitments, habits, household)
        for tool in module.TOOLS.bind(services)
    ]
    geo = [*maps.TOOLS.bind(services), *location.TOOLS.bind(services)] if services.geo else []
    return [
        *own,
        *web,
        *geo,
        *settings.TOOLS.bind(services),
        *clock_and_help.TOOLS.bind(services),
        *standing_tasks.TOOLS.bind(services),
    ]
