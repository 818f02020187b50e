"""Speaking first: signals, the Planner and the gate."""
