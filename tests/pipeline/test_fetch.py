import csv
import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import pytest

from pipeline.fetch import fetch_takes, listed_takes
from yellowman.errors import UserError

FILES = {"set/walk.bvh": b"walk " * 50_000, "set/café run.bvh": b"run " * 50_000}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = unquote(self.path).removeprefix("/takes/")
        self.server.asked.append(name)
        fault = self.server.faults.get(name)
        if fault == "absent":
            self.send_error(404)
            return
        data = FILES[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write({"cut": data[:1000], "wrong": data.upper()}.get(fault, data))

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.faults = [], {}
        server.address = f"http://127.0.0.1:{server.server_port}/takes"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_port():
    """Bound, so that nothing else can take it, but not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("YELLOWMAN_TAKES", str(tmp_path / "takes"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "takes"


def takes_at(address, tmp_path, files=FILES):
    lines = [
        "[[collection]]",
        f"folder = 'set'\naddress = '{address}/set'\ncredit = 'A Lab'\nlicence = 'CC0'",
        *(
            f"sha256.'{name.removeprefix('set/')}' = '{hashlib.sha256(data).hexdigest().upper()}'"
            for name, data in files.items()
        ),
    ]
    (tmp_path / "takes.toml").write_text("\n".join(lines), "utf-8")
    return listed_takes(tmp_path / "takes.toml")


def held(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob("*/*")}


def test_takes_come_from_their_listed_address_with_credit(server, folder, tmp_path, capsys):
    fetch_takes(takes_at(server.address, tmp_path))
    assert held(folder) == FILES
    assert capsys.readouterr().out.count("A Lab (CC0)") == 1


def test_a_mirror_is_asked_only_for_what_is_missing_or_damaged(
    server, closed_port, folder, tmp_path
):
    takes = takes_at(closed_port, tmp_path)
    fetch_takes(takes, server.address + "/")
    (folder / "set/walk.bvh").write_bytes(b"walk")
    server.asked.clear()
    fetch_takes(takes, server.address)
    assert server.asked == ["set/walk.bvh"]
    assert held(folder) == FILES


@pytest.mark.parametrize(
    ("fault", "words"), [("wrong", "SHA-256"), ("cut", "connection was cut"), ("absent", "404")]
)
def test_a_bad_copy_replaces_nothing_and_the_rest_still_come(
    server, folder, tmp_path, fault, words
):
    (folder / "set").mkdir(parents=True)
    (folder / "set/walk.bvh").write_bytes(b"old")
    server.faults["set/walk.bvh"] = fault
    with pytest.raises(UserError, match=rf"1 of 2 .*\n.*walk\.bvh: .*{words}"):
        fetch_takes(takes_at(server.address, tmp_path), server.address)
    assert held(folder) == FILES | {"set/walk.bvh": b"old"}


def test_with_no_network_the_command_stops_at_the_first_take(python, closed_port, folder):
    done = python("-m", "pipeline", "fetch-takes", "--mirror", closed_port, check=False)
    assert done.returncode == 1
    assert "cannot be reached" in done.stderr
    assert done.stderr.count("Fetching") == 1
    assert not folder.exists()


def test_a_mirror_folder_must_exist_and_hold_the_takes(closed_port, folder, tmp_path):
    takes, mirror = takes_at(closed_port, tmp_path), tmp_path / "mirror"
    with pytest.raises(UserError, match="neither a folder nor"):
        fetch_takes(takes, str(mirror))
    (mirror / "set").mkdir(parents=True)
    (mirror / "set/walk.bvh").write_bytes(FILES["set/walk.bvh"])
    with pytest.raises(UserError, match=r"run\.bvh: cannot be read"):
        fetch_takes(takes, str(mirror))
    assert list(held(folder)) == ["set/walk.bvh"]


def test_a_listed_name_cannot_leave_the_takes_folder(closed_port, tmp_path):
    with pytest.raises(UserError, match="sha256"):
        takes_at(closed_port, tmp_path, {"../../walk.bvh": b""})


def test_the_listed_takes_are_the_real_ones(python, shared, folder):
    python("-m", "pipeline", "fetch-takes", "--mirror", shared / "takes")
    with (shared / "takes/index.tsv").open() as index:
        addresses = {row["file"]: row["url"] for row in csv.DictReader(index, delimiter="\t")}
    takes = listed_takes()
    assert takes
    for take in takes:
        assert take.address == addresses[take.name]
        assert take.path.read_bytes() == (shared / "takes" / take.name).read_bytes()
