"""The blocking calls that the package offers at its top: read, audit and protect."""
