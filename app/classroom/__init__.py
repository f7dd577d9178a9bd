"""The classroom page and its papers."""
