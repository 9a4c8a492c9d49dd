"""Our code beside a peer. Each module has `run()`, which yields `Result`s."""
