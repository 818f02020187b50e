"""Habits as tools."""

from actions.tools.declare import ToolList

TOOLS = ToolList()
