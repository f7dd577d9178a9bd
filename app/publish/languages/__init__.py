"""Translation: the English messages, each language's catalog of them, and the check of one against the other."""
