"""Everything that touches Panda3D."""
