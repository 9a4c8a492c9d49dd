"""Skeletons, blend tables and the animator. No Panda3D."""
