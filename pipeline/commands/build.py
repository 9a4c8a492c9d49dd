def command() -> None:
    """Build the game's assets, or only those whose sources have changed."""
    from pipeline.build import build_assets

    build_assets()
