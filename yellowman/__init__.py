"""The runtime, and the library that other Panda3D games import."""
