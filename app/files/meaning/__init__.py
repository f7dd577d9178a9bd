"""What the rows and columns of a sheet mean. `interpreter.py` asks each of the other modules in turn."""
