"""What the manual names exists, and what exists is in the manual."""

import pkgutil
import re
import tomllib
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path

import pytest
from invoke.collection import Collection
from invoke.parser import Parser

import tasks
from pipeline import commands as command_modules
from tests.manual.pages import PAGES, Page, commands
from tests.retargeting import pipeline
from yellowman import __main__ as game
from yellowman import __version__
from yellowman.paths import CODE

COMMANDS = [each.name.replace("_", "-") for each in pkgutil.iter_modules(command_modules.__path__)]
EXTRAS = tomllib.loads((CODE / "pyproject.toml").read_text("utf-8"))["project"][
    "optional-dependencies"
]
FLAG = r"(?<![\w-])--?[a-z][a-z-]*"
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def flags(command):
    """As `--help` lists them."""
    if command == "yellowman":
        with redirect_stdout(printed := StringIO()), pytest.raises(SystemExit):
            game.main(["--help"])
        text = printed.getvalue()
    else:
        text = pipeline(*command.split(), "--help").out
    return set(re.findall(FLAG, " ".join(re.findall(r"^  (-\S.*?)(?:  |$)", text, re.M))))


@pytest.mark.parametrize("command", ["yellowman", *COMMANDS])
def test_the_reference_lists_each_flag_of_a_command_and_no_other(command):
    rows = re.findall(r"^\| (`-.*?) \|", section := Page("docs/commands.md").section(command), re.M)
    assert set(re.findall(FLAG, " ".join(rows))) <= flags(command)
    assert flags(command) - set(re.findall(FLAG, section)) <= {"-h", "--help", "--version"}


@every_page
def test_each_command_shown_names_only_what_exists(page):
    """The only check of those in running text, and of the ones that test_blocks.py does not run."""
    scripts = [block.text for block in page.blocks if block.language == "sh"]
    spans = [
        each for each in page.code_spans if re.match(r"(yellowman[\w-]*|invoke|pytest) ", each)
    ]
    for words in commands("\n".join(scripts + spans)):
        given = {word for word in words if re.fullmatch(FLAG, word)}
        match words:
            case ["yellowman", *_]:
                assert given <= flags("yellowman"), words
            case ["yellowman-pipeline", command, *_]:
                assert given <= flags(command if command in COMMANDS else ""), words
                assert command in COMMANDS or command in given, words
            case ["invoke", *arguments]:
                parser = Parser(Collection.from_module(tasks).to_contexts())
                for name in parser.parse_argv(arguments)[0].as_kwargs.get("only", ()):
                    assert list(CODE.glob(f"benchmarks/*/{name}.py")), words
            case ["pytest", *arguments]:
                (path,) = (CODE / each for each in arguments if each.startswith("tests"))
                assert path.exists(), words
                if "-k" in arguments:
                    wanted = arguments[arguments.index("-k") + 1]
                    assert re.search(rf"def test\w*{wanted}", path.read_text("utf-8")), words
            case ["pip", "install", "-e", project]:
                assert project in (".", *(f".[{extra}]" for extra in EXTRAS))
            case ["pip", "install", wheel]:
                assert wheel == f"yellowman-{__version__}-py3-none-any.whl"
            case ["python", program] if program in {block.file for block in page.blocks}:
                pass
            case _:
                assert words in (["python", "-m", "venv", ".venv"], [".", ".venv/bin/activate"])


@every_page
def test_each_link_leads_to_a_file_and_a_heading(page):
    for link in page.links:
        name, _, anchor = link.partition("#")
        path = ((CODE / page.name).parent / name).resolve() if name else CODE / page.name
        assert path.is_file(), link
        assert not anchor or anchor in Page(path.relative_to(CODE).as_posix()).anchors, link


@every_page
def test_each_module_and_source_file_named_exists(page):
    saved = [block.file for block in page.blocks if block.file]
    for span in set(page.code_spans) - {*saved, "pipeline.py", "yellowman/stock/"}:
        if named := re.match(
            r"(pipeline|yellowman)(\.\w+)+", re.split(r"\.(GAME|MODULE)", span)[0]
        ):
            pkgutil.resolve_name(named[0])
        tree = "pipeline|yellowman|tests|benchmarks|examples|characters|clips|maps"
        if named := re.match(rf"({tree})/[a-z_0-9/.]+(?= |$)", span):
            assert (CODE / named[0]).exists(), span


def test_the_readme_links_every_page_and_every_picture_is_shown():
    assert {page.name for page in PAGES} - set(Page("README.md").links) == {"README.md"}
    shown = {Path(link).name for page in PAGES for link in page.links}
    assert {path.name for path in (CODE / "docs/images").iterdir()} <= shown
