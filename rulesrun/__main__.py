import sys


def run() -> None:
    try:
        # The imports take long enough for Ctrl-C to fall among them.
        from rulesrun.cli import main
    except KeyboardInterrupt:
        sys.exit(130)
    main()


if __name__ == "__main__":
    run()
