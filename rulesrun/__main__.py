import os
import sys


def run() -> None:
    try:
        # The imports take long enough for Ctrl-C to fall among them.
        from rulesrun.cli import main
    except KeyboardInterrupt:
        sys.exit(130)
    main()


def _leave_working_folder() -> None:
    """`python -m` puts it first on the path, where a stranger's `signal.py` would be run in place of Python's."""
    first, home = sys.path[0], os.path.dirname(os.path.dirname(__file__))
    if not sys.flags.safe_path and first != home and os.path.isdir(first) and os.path.samefile(first, os.curdir):
        del sys.path[0]


if __name__ == "__main__":
    _leave_working_folder()
    run()
