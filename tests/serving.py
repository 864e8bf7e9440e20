"""A web server on loopback for one archive, which can be made to fail."""

import hashlib
import io
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def archive_of(folder):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        archive.add(folder, "corpus-1.0")
    return file.getvalue()


@contextmanager
def hosting(content, faults=()):
    """Yields the address, the checksum and the requests so far. Each fault spoils one request."""
    faults, requests, release = list(faults), [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            fault = faults.pop(0) if faults else None
            self.send_response(503 if fault == "busy" else 200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[: len(content) // 2] if fault else content)
            requests.append(fault)
            if fault == "stall":
                release.wait(120)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield (
                f"http://127.0.0.1:{server.server_port}/corpus.tar.gz",
                hashlib.sha256(content).hexdigest(),
                requests,
            )
        finally:
            release.set()
            server.shutdown()
