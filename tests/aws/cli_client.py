"""Has cli_server.py run one awscli call, with this process's streams and environment.

usage: cli_client.py SOCKET ARGUMENT...
"""

import json
import os
import socket
import sys

server = socket.socket(socket.AF_UNIX)
server.connect(sys.argv[1])
socket.send_fds(server, [b"."], [0, 1, 2])
server.sendall(json.dumps([sys.argv[2:], dict(os.environ), os.getcwd()]).encode() + b"\n")
status = server.recv(1)
sys.exit(status[0] if status else 255)
