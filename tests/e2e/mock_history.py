"""A stand-in for the History Server on the loopback address, which can be made to fail."""

import io
import json
import os
import re
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from support import ROOT

LOGS = ROOT / "corpus" / "eventlogs" / "logs"
LOG = (LOGS / "late-filter").read_bytes()
# Nothing of the machine's own may steer a test's requests.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not re.search("proxy|^SSL_|CURL_|_TOKEN", name, re.I)},
    "NETRC": os.devnull,
}


class Stream(io.BytesIO):
    """It cannot seek, so a zip's sizes follow its files, as Java writes them."""

    def seek(self, *_):
        raise OSError


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = Stream()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def start(self, status=200, **headers):
        self.send_response(status)
        for name, value in {"Transfer-Encoding": "chunked", "Connection": "close", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def answer(self, body=b"", status=200, **headers):
        self.start(status, **headers)
        for offset in range(0, len(body), 30000):
            self.chunk(body[offset : offset + 30000])
        self.chunk(b"")

    def do_GET(self):
        self.server.requests.append(self)
        if not self.server.fault(self):
            self.server.serve(self)

    def do_CONNECT(self):
        self.answer(status=407)


class History(ThreadingHTTPServer):
    """`fault` gets each request first, and returns a true value if it has dealt with it."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.socket = tls.wrap_socket(self.socket, server_side=True) if tls else self.socket
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.apps, self.zips, self.requests = {}, {}, []
        self.prefix, self.fault, self.ended = "", lambda _: False, threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.ended.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that hangs up is what many tests are about."""

    def add(self, app, files, attempt=None, completed=True, name="nightly"):
        attempts = self.apps.setdefault(app, {"id": app, "name": name, "attempts": []})["attempts"]
        entry = {"sparkUser": "etl", "appSparkVersion": "3.5.5", "completed": completed, "duration": 61000 * completed}
        entry |= {"startTimeEpoch": 1_700_000_000_000 + 1000 * len(attempts)}
        attempts.insert(0, entry | ({"attemptId": attempt} if attempt else {}))
        self.zips[f"/{app}/{attempt}/logs" if attempt else f"/{app}/logs"] = zipped(files)
        return f"{self.url}{self.prefix}/history/{app}"

    def serve(self, exchange):
        path, api = urlsplit(exchange.path).path, f"{self.prefix}/api/v1/applications"
        rest = path.removeprefix(api)
        if not path.startswith(api):
            exchange.answer(b"<html>Not Found</html>", 404)
        elif rest in self.zips:
            exchange.answer(self.zips[rest])
        elif not rest or rest[1:] in self.apps:
            exchange.answer(json.dumps(self.apps[rest[1:]] if rest else [*self.apps.values()]).encode())
        else:
            exchange.answer(b"no such app: x" if rest.endswith("/logs") else b"unknown app: x", 404)

    def fail(self, action, where=""):
        """Has `action` deal with each request whose path holds `where`."""
        self.fault = lambda exchange: where in exchange.path and (action(exchange) or True)

    def redirect_to(self, url):
        self.fail(lambda exchange: exchange.answer(status=302, Location=url + exchange.path))

    def credentials(self):
        return {request.headers["Authorization"] for request in self.requests}
