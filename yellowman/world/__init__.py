"""Rooms, bodies and particles. No Panda3D."""
