"""The story page: its choices and its demos."""
