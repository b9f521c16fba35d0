"""Serve a folder on 127.0.0.1, well or badly, and print the port: server.py FOLDER [CERTIFICATE].

A path is /MANNER/FILE. Each request's path goes to standard error.
"""

import ssl
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        print(self.path, file=sys.stderr, flush=True)

    def answer(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def do_GET(self):
        manner, name = unquote(urlsplit(self.path).path)[1:].split("/", 1)
        path = Path(sys.argv[1], name)
        if manner == "silent":
            return time.sleep(60)
        if manner == "moved":
            return self.answer(302, Location=f"/parts/{name}")
        if manner == "to-file":
            return self.answer(302, Location=path.as_uri())
        if manner == "forbidden" or not path.is_file():
            return self.answer(403 if manner == "forbidden" else 404)
        data = path.read_bytes()
        start = 0
        if manner == "endless":
            self.answer(200)
        elif manner == "whole":
            self.answer(200, Content_Length=len(data))
        else:
            start = int(self.headers.get("Range", "=0-").split("=")[1].split("-")[0])
            part = f"bytes {start}-{len(data) - 1}/{len(data)}"
            self.answer(206, Content_Length=len(data) - start, Content_Range=part)
        end = {"cut": len(data) * 3 // 4, "stalls": len(data) * 3 // 4, "flaky": start + 5000}.get(manner, len(data))
        try:
            self.wfile.write(data[start:end])
        except ConnectionError:
            return
        if manner == "stalls":
            time.sleep(60)


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
if len(sys.argv) > 2:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[2])
    server.socket = context.wrap_socket(server.socket, server_side=True)
print(server.server_port, flush=True)
server.serve_forever()
