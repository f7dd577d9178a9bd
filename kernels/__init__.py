"""The science: NumPy in, NumPy out."""
