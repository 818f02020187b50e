"""A real MCP server with a tool that works and one that kills it."""

import os
import sys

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
    if len(sys.argv) == 1:
        server.run()
    else:  # A transport, and the number of a listening socket.
        import uvicorn
        from mcp.server.transport_security import TransportSecuritySettings

        build = server.sse_app if sys.argv[1] == "sse" else server.streamable_http_app
        any_host_name = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        uvicorn.run(build(transport_security=any_host_name), fd=int(sys.argv[2]), log_level="error")
