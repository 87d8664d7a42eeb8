"""Runs a command and prints the peak, in MB, of the anonymous memory of all its processes."""

import re
import subprocess
import sys
import time
from pathlib import Path

SAMPLE_SECONDS = 0.005


def anonymous_kilobytes(pid: str) -> int:
    process = Path("/proc", pid)
    try:
        found = re.search(r"RssAnon:\s*(\d+)", (process / "status").read_text())
        children = " ".join(path.read_text() for path in process.glob("task/*/children"))
    except OSError:  # it has just ended
        return 0
    return (int(found[1]) if found else 0) + sum(map(anonymous_kilobytes, children.split()))


def main() -> int:
    peak = 0
    with subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            peak = max(peak, anonymous_kilobytes(str(command.pid)))
            time.sleep(SAMPLE_SECONDS)
    print(peak // 1024)
    return command.returncode


if __name__ == "__main__":
    sys.exit(main())
