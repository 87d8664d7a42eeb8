"""The instance metadata service (IMDSv2), on loopback. Prints its port.

It gives notice of an interruption while the file NOTICE exists. A token is good for one request,
so that a client has to renew it.
usage: metadata_server.py NOTICE
"""

import http.server
import os
import secrets
import sys

tokens: set[str] = set()


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self, status: int, body: str = "") -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_PUT(self) -> None:
        seconds = int(self.headers.get("X-aws-ec2-metadata-token-ttl-seconds", "0"))
        if self.path != "/latest/api/token" or not 1 <= seconds <= 21600:
            return self.answer(400)
        token = secrets.token_hex()
        tokens.add(token)
        self.answer(200, token)

    def do_GET(self) -> None:
        token = self.headers.get("X-aws-ec2-metadata-token", "")
        if token not in tokens:
            return self.answer(401)
        tokens.remove(token)
        if self.path != "/latest/meta-data/spot/instance-action" or not os.path.exists(sys.argv[1]):
            return self.answer(404)
        self.answer(200, '{"action": "terminate", "time": "2030-01-01T00:02:00Z"}')


server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
