"""Runs Debian's awscli once for each call from cli_client.py, in a fork that has it loaded.

Starting Python and parsing the API models is most of what a call costs.
usage: cli_server.py SOCKET
"""

import contextlib
import functools
import gc
import json
import os
import signal
import socket
import sys
import threading

import awscli.clidriver  # type: ignore
import botocore.loaders  # type: ignore
import botocore.session  # type: ignore


def preload() -> None:
    loader = botocore.loaders.JSONFileLoader
    loader.load_file = staticmethod(functools.cache(loader().load_file))
    session = botocore.session.get_session()
    for service in ("ec2", "iam", "s3", "ssm"):
        session.get_service_model(service)
    session.get_data("endpoints")
    gc.disable()


def end_with(client: socket.socket) -> None:
    client.recv(1)
    os._exit(1)


def serve(client: socket.socket) -> None:
    _, descriptors, _, _ = socket.recv_fds(client, 1, 3)
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
        os.close(descriptor)
    arguments, environment, directory = json.loads(client.makefile().readline())
    threading.Thread(target=end_with, args=(client,), daemon=True).start()
    os.chdir(directory)
    environment["AWS_DATA_PATH"] = os.environ["AWS_DATA_PATH"]  # set by importing awscli
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["aws", *arguments]
    try:
        status = awscli.clidriver.main()
    except SystemExit as exit_request:
        status = exit_request.code
    sys.stdout.flush()
    sys.stderr.flush()
    client.sendall(bytes([status or 0]))


def reap(*_: object) -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def main() -> None:
    preload()
    signal.signal(signal.SIGCHLD, reap)
    listener = socket.create_server(sys.argv[1], family=socket.AF_UNIX)  # type: ignore
    while True:
        client, _ = listener.accept()
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            try:
                serve(client)
            finally:
                os._exit(0)
        client.close()


main()
