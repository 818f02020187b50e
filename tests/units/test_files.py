import pytest

from core.files import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("word", ["Café", "Zürich", "£5"])
@pytest.mark.parametrize("rows", [0, 50_000])
def test_one_accent_is_read_wherever_it_is(word, encoding, rows):
    text = "name,lat,lon\n" + "x,1,2\n" * rows + f"{word},1,2\n"
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


def test_html_quoted_in_a_calendar_does_not_set_its_encoding():
    text = 'BEGIN:VCALENDAR\nSUMMARY:Café\nX-ALT-DESC:<meta charset="windows-1252">\n'
    assert decode(text.encode()) == text


def test_sound_utf_8_is_never_taken_for_another_encoding():
    text = "BEGIN:VCALENDAR\nSUMMARY:a\u200bb\nEND:VCALENDAR\n"
    assert decode(text.encode()) == text
