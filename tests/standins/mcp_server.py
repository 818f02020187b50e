"""A real MCP server with a tool that works and one that kills it."""

import os

from mcp.server.mcpserver import MCPServer

server = MCPServer("lamp")


@server.tool()
def switch(on: bool) -> str:
    """Switch the lamp."""
    return f"The lamp is {'on' if on else 'off'}."


@server.tool()
def die() -> str:
    """Stop at once."""
    os._exit(1)


if __name__ == "__main__":
    server.run()
