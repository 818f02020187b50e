"""The running service: its queues, jobs and timers."""
