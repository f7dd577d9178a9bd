"""Turns the app into a static site. Runs on the host only."""
