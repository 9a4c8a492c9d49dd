"""From example motions to blend tables."""
