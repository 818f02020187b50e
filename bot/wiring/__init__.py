"""Builds the service's parts from the settings."""
