"""Locations: map services, position tracking, visits and trips."""
