"""The main job, done by an installed Betimes: python -m tests.process.installed PATH_TO_BETIMES"""

import sys
import tempfile
from pathlib import Path

from tests.process.harness import OWNER, Betimes
from tests.standins.bot_api import BotApi


def main(executable: str) -> None:
    with (
        BotApi() as api,
        tempfile.TemporaryDirectory() as folder,
        Betimes(api, Path(folder), executable) as app,
    ):
        ada = api.user(OWNER)
        service = app.run(timezone=None)
        ada.ask("/start")
        ada.location(60.1699, 24.9384)
        ada.expect("Helsinki")  # the offline zone data was installed too
        ada.ask("remind me in 2 seconds to stretch", "I'll remind you.*stretch")
        reminder = ada.expect("⏰ stretch")
        ada.tap(reminder, "Done")
        ada.expect_edit(reminder)
        assert app.spawn("health").finish() == 0
        assert service.stop() == 0
    print("The installed Betimes set and delivered a reminder.")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).absolute()))
