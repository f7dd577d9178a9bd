"""Every word that a reader sees, the quoted tables, and the data with its credit."""
