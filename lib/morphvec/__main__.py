"""`python -m morphvec` is the `morphvec` command."""

from morphvec.commands.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
