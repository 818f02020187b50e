"""The `betimes` command."""

import gc


def main() -> None:
    gc.disable()  # Importing makes much that lasts and little garbage. `bot.process.execute` turns it on again.
    from bot.cli import app

    app.main()


if __name__ == "__main__":
    main()
