"""The offline half: raw capture and typed models in, Panda3D assets out."""
