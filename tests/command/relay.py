"""An HTTP relay on loopback between the command and a server of the test's own. It spoils some requests."""

import http.client
import re
import sys
import threading
import urllib.parse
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
        body = self.content = self.body()
        with self.server.lock:
            self.server.requests.append(f"{self.command} {self.path}")
            is_spoiled = len(self.server.requests) == self.server.spoiled
        is_spoiled = self.server.meddle(self) or is_spoiled
        if reply := self.server.answer(self, lambda: self.forward(body)):
            status, headers, content = reply
        elif self.server.is_down:
            status, headers, content = 503, {}, OUTAGE
        elif not is_spoiled or self.server.takes_effect:
            status, headers, content = self.forward(body)
        if is_spoiled and self.server.instead_of_reply:
            self.server.instead_of_reply()
            self.close_connection = True
            return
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
    """`meddle` is shown each request before it goes on. It may change it, or return True to have it spoiled.

    `answer` may give a status, headers and a body of its own. Its second argument gives those of the server.
    """

    request_queue_size = 64

    def __init__(self, behind, port=0, handler=Handler):
        super().__init__(("127.0.0.1", port), handler)
        self.meddle = lambda request: False
        self.answer = lambda request, forward: None
        self.behind = behind
        self.is_down = False
        self.lock = threading.Lock()
        self.spoil(0)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def spoil(self, number, takes_effect=False, instead_of_reply=None):
        """Counts anew, and answers that request with a refusal, or else calls a function and hangs up.

        With `takes_effect` the server has carried the request out.
        """
        self.requests, self.spoiled = [], number
        self.takes_effect, self.instead_of_reply = takes_effect, instead_of_reply

    def handle_error(self, *_):
        """The command ends without closing its connections."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class GcsHandler(Handler):
    """deltalake uses Google's XML interface, where the emulator has neither conditions nor `start-after`."""

    def forward(self, body):
        self.headers.replace_header("Host", self.server.behind)
        if self.command == "PUT":
            _, bucket, name = self.path.split("/", 2)
            query = {"uploadType": "media", "name": urllib.parse.unquote(name)}
            if generation := self.headers["x-goog-if-generation-match"]:
                query["ifGenerationMatch"] = generation
            self.command, self.path = "POST", f"/upload/storage/v1/b/{bucket}/o?{urllib.parse.urlencode(query)}"
        status, headers, content = super().forward(body)
        for start in urllib.parse.parse_qs(self.path.partition("?")[2]).get("start-after", []):
            for entry in re.finditer(rb"<Contents><Key>(.*?)</Key>.*?</Contents>", content):
                content = content if entry[1].decode() > start else content.replace(entry[0], b"")
            headers["Content-Length"] = len(content)
        return status, {"Etag": '"none"'} | headers, content


if __name__ == "__main__":
    # A process of its own, since deltalake holds Python's lock during some requests.
    Relay(sys.argv[1], int(sys.argv[2]), GcsHandler)
    threading.Event().wait()
