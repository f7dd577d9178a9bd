"""What every page is made of: choices, demos, controls, charts and words."""
