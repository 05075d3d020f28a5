import hashlib
import importlib.util
import io
import sys
import tarfile
import threading
import zipfile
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
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(self.server.size or len(self.server.body)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.body, server.size = [], 200, BODY, None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def source(server, tmp_path, monkeypatch):
    monkeypatch.setenv("MORPHVEC_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "toy.txt").write_text(f"texts/a.txt {hashlib.sha256(BODY).hexdigest()}\n")
    return Download(
        "toy", "", "", "", "owner/repo", "abc", f"http://127.0.0.1:{server.server_port}", tmp_path
    )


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
        ("missing", "Could not download"),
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
    assert [file for file in (tmp_path / "data").rglob("*") if file.is_file() and file.suffix != ".lock"] == []


def packed(kind, content):
    stream = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr("top/texts/a.txt", content)
    else:
        with tarfile.open(fileobj=stream, mode="w:gz") as archive:
            member = tarfile.TarInfo("top/texts/a.txt")
            member.size = len(content)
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
