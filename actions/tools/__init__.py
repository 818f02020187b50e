"""The actions as tools, for the model, MCP and `betimes tool`."""
