"""An HTTP relay on loopback between the command and a server of the test's own. It spoils some requests."""

import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REFUSAL = b"<Error><Code>AccessDenied</Code><Message>The relay refuses</Message></Error>"
OUTAGE = b"<Error><Code>ServiceUnavailable</Code><Message>The relay is down</Message></Error>"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = [self.rfile.readline()]
        while size := int(chunks[-1].split(b";")[0], 16):
            chunks += [self.rfile.read(size + 2), self.rfile.readline()]
        return b"".join([*chunks, self.rfile.readline()])

    def forward(self, body):
        server = http.client.HTTPConnection(self.server.behind, timeout=60)
        server.putrequest(self.command, self.path, skip_host=True, skip_accept_encoding=True)
        for name, value in self.headers.items():
            server.putheader(name, value)
        server.endheaders(body)
        reply = server.getresponse()
        headers = {name.title(): value for name, value in reply.getheaders() if name != "Transfer-Encoding"}
        content = reply.read()
        server.close()
        return reply.status, headers, content

    def relay(self):
        body = self.body()
        with self.server.lock:
            self.server.requests.append(f"{self.command} {self.path}")
            is_spoiled = len(self.server.requests) == self.server.spoiled
        if self.server.is_down:
            status, headers, content = 503, {}, OUTAGE
        elif not is_spoiled or self.server.takes_effect:
            status, headers, content = self.forward(body)
        if is_spoiled:
            status, headers, content = 403, {}, REFUSAL
        self.send_response_only(status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay

    def log_message(self, *_):
        pass


class Relay(ThreadingHTTPServer):
    def __init__(self, behind):
        super().__init__(("127.0.0.1", 0), Handler)
        self.behind = behind
        self.is_down = False
        self.lock = threading.Lock()
        self.spoil(0)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def spoil(self, number, takes_effect=False):
        """Counts anew, and answers that request with a refusal. With `takes_effect` the server has carried it out."""
        self.requests, self.spoiled, self.takes_effect = [], number, takes_effect

    def handle_error(self, *_):
        """The command ends without closing its connections."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
