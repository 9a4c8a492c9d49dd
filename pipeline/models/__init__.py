"""From TRI parts to skinned characters."""
