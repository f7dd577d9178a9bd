"""One module for each subcommand. Each has `add(commands)`, which registers its parser and sets `run`."""
