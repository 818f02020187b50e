"""The `betimes` command."""

import gc
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii" and not (sys.flags.utf8_mode or "".join(sys.argv).isascii()):
        # The locale could not decode an argument. Python takes UTF-8 instead only when it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.disable()  # Imports leave little garbage. `bot.cli.process.execute` turns collection on again.
    from bot.cli import app

    app.main()


if __name__ == "__main__":
    main()
