"""The `betimes` command."""

import gc


def main() -> None:
    gc.disable()  # Imports leave little garbage. `bot.cli.process.execute` turns collection on again.
    from bot.cli import app

    app.main()


if __name__ == "__main__":
    main()
