"""Run as `interactor INPUT TOUT ANSWER`. Exits with 0 to accept, and 1 to reject.

Stdout goes to the solution, and stdin comes from it.
"""

import sys
from pathlib import Path


def hear() -> str:
    """The solution's next line."""
    line = sys.stdin.buffer.readline()
    if not line:
        sys.exit("the solution's output ended early")
    return line.decode(errors="replace").strip()


def main() -> None:
    n = int(Path(sys.argv[1]).read_text().split()[0])

    # Replace this exchange with the problem's own.
    print(n, flush=True)
    reply = hear()
    if reply != str(n):
        sys.exit(f"expected {n}, got {reply}")


main()
