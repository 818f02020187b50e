"""A password's way through the real process."""

from tests.process.harness import eventually
from tests.standins.caldav_server import USER, CalDavServer


def test_a_message_with_a_password_is_deleted_and_leaves_no_trace(api, betimes, ada, model_api):
    with CalDavServer() as server:
        service = betimes.run(
            fetch_allowed_hosts=server.url.removeprefix("http://"),
            llm_url=model_api.url,
            llm_model="stand-in",
            log_level="DEBUG",
            proxy="http://127.0.0.1:9",  # Nothing listens there, and loopback never goes through a proxy.
        )
        attempts = {
            f"/calendar connect {server.url} {USER} wr0ng-one": "refused the user name or password",
            f"/calendar connect http://127.0.0.1:9 {USER} wr0ng-two": "private or local",
            f"/calendar conect {USER} wr0ng-three": "couldn't make out",
            f"/calendar add {server.url} {USER} wr0ng-four": "/calendar connect",
            f"connect my calendar at {server.url}, password: wr0ng-five": "couldn't make out",
            server.connect.replace("calendar", "calender"): "Connected",
        }
        for words, expected in attempts.items():
            ada.ask(words, expected)
            ada.expect("deleted your message")
        assert len(api.calls_to("deleteMessage")) == len(attempts)
        ada.ask("/event dentist tomorrow 3pm", "dentist")
        eventually(server.events, "the event")
        model_api.script("Fine.")
        ada.ask("what do you make of all that?", "Fine")
        exported = ada.ask("/export", "stored").document
        ada.ask("/calendar remove 1", "erased its password")
        ada.ask("/calendar", "no calendar")
    files = b"".join(each.read_bytes() for each in betimes.settings["data_dir"].glob("betimes.db*"))
    for place in (files, exported, service.output.encode(), repr(model_api.requests).encode()):
        assert (b"wr0ng" in place, b"c0rrect" in place) == (False, False)


def test_a_picture_with_a_password_as_its_caption_is_deleted_too(api, betimes, ada):
    betimes.run()
    sent = ada.attach("photo", b"JPEG", f"/calendar conect {USER} wr0ng-one")
    ada.expect("deleted your message")
    assert api.deleted == [(ada.id, sent["message_id"])]
