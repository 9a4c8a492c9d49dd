"""Pictures and viewers of takes and assets."""
