"""The process: settings, command line, queues, jobs and channels."""
