"""`python -m tableref`."""

from tableref.cli import main

if __name__ == "__main__":
    main()
