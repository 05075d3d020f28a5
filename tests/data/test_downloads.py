import hashlib
import importlib.util
import io
import os
import sys
import tarfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import morphvec as mv
from morphvec.data.fetching import Download, Model, Packaged, digest
from morphvec.data.sources import SOURCES

BODY = b"She walked home.\n" * 1_000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.elsewhere:
            self.send_response(302)
            self.send_header("Location", self.server.elsewhere)
            return self.end_headers()
        busy = len(self.server.asked) <= self.server.busy
        self.send_response(429 if busy else self.server.status)
        self.send_header("Retry-After", self.server.wait)
        self.send_header("Content-Length", str(self.server.size or len(self.server.body)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.body, server.size = [], 200, BODY, None
        server.busy, server.wait, server.elsewhere = 0, "0", None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server():
    with serving() as server:
        yield server


@pytest.fixture
def source(server, tmp_path, monkeypatch):
    monkeypatch.setenv("MORPHVEC_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "toy.txt").write_text(f"texts/a.txt {hashlib.sha256(BODY).hexdigest()}\n")
    host = f"http://127.0.0.1:{server.server_port}"
    return Download("toy", "", "", "", "owner/repo", "abc", host, tmp_path, host)


def test_a_file_is_fetched_once_and_again_if_damaged(server, source, tmp_path):
    (file,) = source.files()
    assert file == tmp_path / "data/owner/repo/abc/texts/a.txt"
    assert source.files() == [file]
    assert server.asked == ["/owner/repo/abc/texts/a.txt"]
    file.write_text("damaged")
    assert source.files()[0].read_bytes() == BODY


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("checksum", "wrong checksum"),
        ("dropped", "Could not download"),
        ("missing", "404 Not Found"),
        ("offline", "Check the network"),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(server, source, tmp_path, fault, message):
    server.body = {"checksum": BODY.upper(), "dropped": BODY[:5_000]}.get(fault, BODY)
    server.size = len(BODY)
    server.status = 404 if fault == "missing" else 200
    if fault == "offline":
        server.shutdown()
        server.server_close()
    with pytest.raises(mv.MorphvecError, match=message):
        source.files()
    assert [
        file for file in (tmp_path / "data").rglob("*") if file.is_file() and file.suffix != ".lock"
    ] == []


def packed(kind, content, names=("a",)):
    stream = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr("top/texts/a.txt", content)
    else:
        with tarfile.open(fileobj=stream, mode="w:gz") as archive:
            for name in names:
                member = tarfile.TarInfo(f"top/texts/{name}.txt")
                member.size, member.mode = len(content), 0o600
                archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
def test_missing_packaged_data_comes_as_an_archive(server, source, write, tmp_path, kind):
    url, sha256 = f"{source.host}/toy.{kind}", digest([write("a.txt", BODY)])
    archive = Packaged("toy", "", "", "", url, "corpora/toy", "texts/*.txt", sha256)
    for server.body in [packed(kind, b"other"), b"<html>Log in</html>", packed(kind, BODY)[:-40]]:
        with pytest.raises(mv.MorphvecError, match="wrong checksum"):
            archive.files()
        assert not (tmp_path / "data/corpora/toy").exists()
    server.body, server.asked = packed(kind, BODY), []
    assert archive.files() == archive.files() == [tmp_path / "data/corpora/toy/texts/a.txt"]
    assert len(server.asked) == 1
    archive.files()[0].write_text("damaged")
    assert archive.files()[0].read_bytes() == BODY


def test_a_missing_model_is_fetched_and_can_be_imported(server, source, write, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    server.body, sha256 = packed("zip", BODY), digest([write("a.txt", BODY)])
    Model(
        "top", "", "", "", f"{source.host}/a.whl", "models/top", "top/*/a.txt", sha256, "."
    ).require()
    assert importlib.util.find_spec("top") is not None


def test_the_installed_packages_have_their_registered_checksums():
    for source in SOURCES.values():
        if isinstance(source, Model):
            assert (
                digest(
                    Path(importlib.util.find_spec(source.name).origin)
                    .parents[1]
                    .glob(source.members)
                )
                == source.sha256
            )
        elif isinstance(source, Packaged) and source.name != "framenet":  # it is 700 MB
            assert digest(source.files()) == source.sha256


def test_a_busy_server_is_asked_again_when_it_says(server, source, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    server.busy, server.wait = 99, "7"
    with pytest.raises(mv.MorphvecError, match="429 Too Many Requests. Try again later"):
        source.files()
    server.busy, server.asked, waits[:] = 2, [], []
    assert source.files()[0].read_bytes() == BODY
    assert waits == [7, 7]


def test_so_is_one_that_we_are_sent_on_to(server, source):
    with serving() as other:
        other.busy = 1
        server.elsewhere = f"http://127.0.0.1:{other.server_port}/moved"
        assert source.files()[0].read_bytes() == BODY
        assert other.asked == ["/moved", "/moved"]


def test_the_size_is_said_before_a_download_and_only_then(server, source, capsys):
    source = replace(source, size="17 kB")
    server.status = 404
    with pytest.raises(mv.MorphvecError):
        source.files()
    assert "toy (17 kB)" in capsys.readouterr().err
    server.status = 200
    source.files()
    capsys.readouterr()
    source.files()
    assert not capsys.readouterr().err


def test_two_runs_fetch_a_file_once(server, source):
    server.busy, server.wait = 1, "1"
    with ThreadPoolExecutor(2) as runs:
        first, second = runs.map(source.files, ["", ""])
    assert first == second
    assert len(server.asked) == 2  # the refusal, and the file


@pytest.mark.parametrize(("count", "asked"), [(1, "abc/texts/0.txt"), (12, "archive/abc.tar.gz")])
def test_many_files_are_one_request_and_others_can_read_them(
    server, source, tmp_path, count, asked
):
    names = [*map(str, range(count))]
    lines = (f"texts/{name}.txt {hashlib.sha256(BODY).hexdigest()}\n" for name in names)
    (tmp_path / "toy.txt").write_text("".join(lines))
    server.body = packed("tar.gz", BODY, [*names, "unlisted"]) if count > 1 else BODY
    before = os.umask(0o022)
    try:
        files = source.files()
    finally:
        os.umask(before)
    assert server.asked == [f"/owner/repo/{asked}"]
    assert sorted(files[0].parent.iterdir()) == files
    assert [file.read_bytes() for file in files] == [BODY] * count
    assert {path.stat().st_mode & 0o044 for path in [*files, *files[0].parents[:3]]} == {0o044}
