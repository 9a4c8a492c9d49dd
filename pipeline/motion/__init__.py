"""From any humanoid take to any humanoid rig."""
