import pytest

from tests.process.harness import OWNER, Betimes

_NOT_THE_BOTS_FAULT = (
    "Bad Request: message is not modified",
    "Bad Request: chat not found",
    "Bad Request: message thread not found",
)


@pytest.fixture
def betimes(api, tmp_path):
    with Betimes(api, tmp_path) as betimes:
        yield betimes
    # Whatever the story, Telegram should never have had cause to call a request malformed.
    refused = [call for call in api.calls if call.status == 400 and call.error != "Bad Request"]  # That is a test's.
    assert not [call for call in refused if not call.error.startswith(_NOT_THE_BOTS_FAULT)]


@pytest.fixture
def ada(api):
    """The owner."""
    return api.user(OWNER, "Ada")


@pytest.fixture
def ben(api):
    """Second on the allow-list."""
    return api.user(OWNER + 1, "Ben")
