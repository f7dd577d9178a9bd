"""Small made-up worlds for the story and the lesson."""
