import pytest

from language.logins import GivenLogin, connect_argument, holds_password, read_login


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/calendar connect icloud a@b.org abcd-efgh", ("icloud", "a@b.org", "abcd-efgh")),
        ("/Calender@my_bot conect cloud.example.org\nada\ntwo words", ("cloud.example.org", "ada", "two words")),
        ('/caldav https://nas:5232/ "Ada L" pw', ("https://nas:5232/", "Ada L", "pw")),
        ("/caldav connect 192.168.1.2:5232 ada pw", ("192.168.1.2:5232", "ada", "pw")),
        ("/fastmail a@b.org pw", ("fastmail", "a@b.org", "pw")),
        ("calendar connect fastmail a@b.org pw", ("fastmail", "a@b.org", "pw")),
        ("/calendar connect https://ada:p%40ss@example.org/dav/", ("https://example.org/dav/", "ada", "p@ss")),
    ],
)
def test_a_login_is_read_however_it_is_typed(text, expected):
    assert (holds_password(text), read_login(connect_argument(text))) == (True, GivenLogin(*expected))


@pytest.mark.parametrize(
    "text",
    [
        "/calendar connect ada hunter2",
        "/calendar connect a@b.org hunter2 icloud",
        "/calendarconnect icloud a@b.org hunter2",
        "/calendar icloud a@b.org hunter2",
        "/calendar add https://cloud.example.org/remote.php/dav ada hunter2",
        "/calendar add https://ada:hunter2@example.org/a.ics",
        "/ calendar connect icloud a@b.org hunter2",
        "please connect my icloud calendar, a@b.org, the password is hunter2",
        "sync with iCloud: a@b.org abcd-efgh-ijkl-mnop",
        "a@b.org abcd-efgh-ijkl-mnop",
        "my icloud calendar password is abcd-efgh-ijkl-mnop",
        "fastmail ada@example.org 7h3k9x2m4p8q5w6r",
        "set up my calendar with ada@example.org password Tr0ub4dor33",
    ],
)
def test_a_password_is_noticed_in_a_message_that_is_no_proper_command(text):
    assert holds_password(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "/calendar connect",
        "/calendar connect my icloud",
        "/calendar connect icloud a@b.org",
        "/calendar next friday at noon",
        "/calendar add https://example.org/a.ics my work calendar",
        "/calendar add apple picking on friday",
        "/todo connect icloud to the new phone",
        "remind me to sync my icloud calendar and change the password tomorrow",
        "remind me to change the icloud password at 5pm and sync the phone",
        "remember that the wifi password is abcd-efgh-ijkl-mnop",
        "calendar sync with Bo on friday at 3",
        "Your interview is on 20 January. Join with this link: https://meet.example/9 Password: 447189 Add to calendar",
        "remind me tomorrow at 9 to send bob@example.org the calendar link, the password is tulip",
        "remember that my icloud password is tulip",
    ],
)
def test_other_messages_are_left_alone(text):
    assert not holds_password(text)
