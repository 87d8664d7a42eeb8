"""Runs Debian's awscli for each call from cli_client.py, in one of a few processes that stay.

Starting Python and finding and parsing the API models is nine tenths of what a call costs. Each
call still gets a driver, a session and clients of its own.
usage: cli_server.py SOCKET
"""

import functools
import gc
import json
import multiprocessing
import os
import signal
import socket
import sys

import awscli.clidriver  # type: ignore
import botocore.hooks  # type: ignore
import botocore.loaders  # type: ignore
import botocore.session  # type: ignore

WORKERS = 3


def remember_what_never_changes() -> None:
    files, loader = botocore.loaders.JSONFileLoader, botocore.loaders.Loader
    files.load_file = staticmethod(functools.cache(files().load_file))
    session = botocore.session.get_session()
    list_services = functools.partial(
        loader.list_available_services, session.get_component("data_loader")
    )
    loader.list_available_services = staticmethod(functools.cache(list_services))
    botocore.hooks.accepts_kwargs = lambda handler: True
    for service in ("ec2", "s3"):
        session.get_service_model(service)
    session.get_data("endpoints")


def run_call(arguments: list[str]) -> int:
    sys.argv = ["aws", *arguments]
    try:
        return awscli.clidriver.main() or 0
    except SystemExit as exit_request:
        return int(exit_request.code or 0)


def serve(client: socket.socket) -> None:
    _, (stdin, stdout, stderr), _, _ = socket.recv_fds(client, 1, 3)
    with open(stdin) as sys.stdin, open(stdout, "w") as sys.stdout, open(stderr, "w") as sys.stderr:
        arguments, environment, directory = json.loads(client.makefile().readline())
        os.chdir(directory)
        environment["AWS_DATA_PATH"] = os.environ["AWS_DATA_PATH"]  # set by importing awscli
        os.environ = environment
        status = run_call(arguments)
    client.sendall(bytes([status]))


def work(listener: socket.socket) -> None:
    while True:
        try:
            with listener.accept()[0] as client:
                serve(client)
        except (OSError, ValueError):
            pass  # the client was killed, with its instance


def main() -> None:
    gc.disable()
    remember_what_never_changes()
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    listener = socket.create_server(sys.argv[1], family=socket.AF_UNIX)  # type: ignore
    for _ in range(WORKERS):
        multiprocessing.get_context("fork").Process(
            target=work, args=(listener,), daemon=True
        ).start()
    # Exiting ends the workers.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal.pause()


main()
