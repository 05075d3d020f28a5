import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import morphvec as mv
from morphvec.sources import Download

BODY = b"She walked home.\n" * 1_000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.body = [], 200, BODY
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
    server.status = 404 if fault == "missing" else 200
    if fault == "offline":
        server.shutdown()
        server.server_close()
    with pytest.raises(mv.MorphvecError, match=message):
        source.files()
    assert [file for file in (tmp_path / "data").rglob("*") if file.is_file()] == []
