"""Generated textures, flames and sounds."""
