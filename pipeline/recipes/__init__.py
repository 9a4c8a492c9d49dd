"""What the build makes. Each module defines `steps()` and imports nothing heavy."""
