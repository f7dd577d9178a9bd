"""The Panel app, its publisher and its command line."""
