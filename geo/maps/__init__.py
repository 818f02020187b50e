"""The outside map services: geocoding, routes, traffic, places nearby and weather."""
