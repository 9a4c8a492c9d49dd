"""Every feature, small and large. Each module has `run()`, which yields `Reading`s."""
