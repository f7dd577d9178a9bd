"""From bytes to tables, from tables to a network, and back. No page is in here."""
