"""The compiled code of the commands, and of each game in yellowman/games/."""

from pipeline.step import Step
from yellowman.fingerprint import code_fingerprint
from yellowman.paths import SOURCES, kernels_folder


def steps() -> list[Step]:
    games = sorted(file.parent.name for file in SOURCES.glob("yellowman/games/*/__init__.py"))
    packages = {"pipeline": "pipeline"} | {game: f"yellowman.games.{game}" for game in games}
    return [_rehearsal(name, f"{package}.rehearsal") for name, package in packages.items()]


def _rehearsal(name: str, module: str) -> Step:
    # numba files a kernel under the path of its source, so a moved project compiles again.
    causes = code_fingerprint(module), str(kernels_folder().resolve()), str(SOURCES)
    function = "pipeline.kernels:compile_kernels"
    return Step(f"kernels/{name}.json", function, (module, *causes), compiles=True)
