import shutil

from yellowman.paths import SOURCES

CALLEE = "from yellowman.jit import inline\n\n@inline\ndef answer():\n    return {}\n"
CALLER = """from yellowman.callee import answer
from yellowman.jit import kernel

@kernel
def ask():
    return answer()
"""


def test_an_edit_to_a_callee_in_another_file_is_never_served_stale(python, tmp_path):
    package = tmp_path / "yellowman"
    package.mkdir()
    for name in ("__init__", "jit", "fingerprint", "paths"):
        shutil.copy(SOURCES / f"yellowman/{name}.py", package)
    (package / "caller.py").write_text(CALLER)
    script = "from yellowman.caller import ask; print(ask(), len(ask.stats.cache_hits))"
    env = {"YELLOWMAN_KERNELS": tmp_path / "kernels", "PYTHONDONTWRITEBYTECODE": 1}
    seen = []
    for answer in (1, 1, 2):
        (package / "callee.py").write_text(CALLEE.format(answer))
        seen.append(python("-c", script, cwd=tmp_path, env=env).stdout.split())
    assert seen == [["1", "0"], ["1", "1"], ["2", "0"]]
