"""Serve a folder on 127.0.0.1, well or badly, and print the port: server.py FOLDER [CERTIFICATE].

A path is /MANNER/FILE. Each request's path, referrer and range go to standard error.
Asked as a proxy, it serves the same.
"""

import base64
import re
import socket
import ssl
import struct
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        print(self.path, self.headers.get("Referer", ""), self.headers.get("Range", ""), file=sys.stderr, flush=True)

    def answer(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def refusal(self, manner, path):
        """The manners that turn some away."""
        if manner == "forbidden":
            return 403
        if manner.startswith("browsers-") and "Mozilla" not in self.headers["User-Agent"]:
            return int(manner[-3:])
        if manner == "members" and self.headers["Cookie"] != "member=a,b":
            return 403
        if manner == "locked" and self.headers["Authorization"] != "Basic " + base64.b64encode(b"ann:s3cr@t").decode():
            return 401
        return None if path.is_file() else 404

    def send_chunks(self, data, whole):
        self.protocol_version = "HTTP/1.1"
        self.answer(200, Transfer_Encoding="chunked")
        data = data if whole else data[: len(data) * 3 // 4]
        self.wfile.write(b"%x\r\n%s\r\n%s" % (len(data), data, b"0\r\n\r\n" if whole else b""))

    def send_pictures(self, data, rate):
        """As a network camera does, from a file of JPEG pictures."""
        self.answer(200, Content_Type="multipart/x-mixed-replace; boundary=frame")
        began = time.time()
        for number, picture in enumerate(re.findall(b"\xff\xd8.*?\xff\xd9", data, re.DOTALL)):
            time.sleep(max(0, began + number / rate - time.time()))
            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(picture)
            self.wfile.write(head + picture + b"\r\n")

    def send_file(self, manner, data):
        start, end = 0, len(data)
        if manner in ("endless", "reset"):
            self.answer(200)
        elif manner == "whole" or "Range" not in self.headers:
            self.answer(200, Content_Length=len(data))
        else:
            first, last = self.headers["Range"].split("=")[1].split("-")
            start, end = int(first), min(int(last or end) + 1, end)
            self.answer(206, Content_Length=end - start, Content_Range=f"bytes {start}-{end - 1}/{len(data)}")
        stop = {"cut": len(data) * 3 // 4, "stalls": len(data) * 3 // 4, "flaky": start + 5000}.get(manner, end)
        self.wfile.write(data[start:min(stop, end)])
        if manner == "stalls":
            time.sleep(60)
        if manner == "reset":
            time.sleep(0.5)
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.rfile.close()
            self.connection.close()

    def do_GET(self):
        manner, name = unquote(urlsplit(self.path).path)[1:].split("/", 1)
        path = Path(sys.argv[1], name)
        if manner == "silent":
            return time.sleep(60)
        if manner == "moved":
            return self.answer(302, Location=f"/parts/{name}")
        if manner == "to-file":
            return self.answer(302, Location=path.as_uri())
        if status := self.refusal(manner, path):
            return self.answer(status, WWW_Authenticate='Basic realm="test"', Content_Length=0)
        try:
            if manner.startswith("chunks"):
                self.send_chunks(path.read_bytes(), manner == "chunks")
            elif manner.startswith("camera-"):
                self.send_pictures(path.read_bytes(), int(manner[7:]))
            else:
                self.send_file(manner, path.read_bytes())
        except ConnectionError:
            return


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
if len(sys.argv) > 2:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[2])
    server.socket = context.wrap_socket(server.socket, server_side=True)
print(server.server_port, flush=True)
server.serve_forever()
