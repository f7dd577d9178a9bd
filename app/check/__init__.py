"""The page that attacks a visitor's own network."""
