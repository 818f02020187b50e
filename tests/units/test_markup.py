import pytest

from bot.channels.telegram import markup
from core.message import bold, button, say


@pytest.mark.parametrize("plain", ["a < b & c " * 1000, "😀" * 5000, "x" * 9000, "line\n" * 2000])
def test_long_text_is_cut_into_pieces_that_fit_and_lose_nothing(plain):
    pieces = markup.split(say(bold(plain), buttons=[[button("Done", "done", 1)]]))
    assert "".join(piece.text.plain for piece in pieces) == plain
    assert [bool(piece.buttons) for piece in pieces] == [False] * (len(pieces) - 1) + [True]
    for piece in pieces:
        [entity] = markup.entities(piece.text)
        assert (entity.offset, entity.length) == (0, len(piece.text.plain.encode("utf-16-le")) // 2)
        assert entity.length <= 4096


def test_entities_count_in_utf16():
    [entity] = markup.entities(say("😀 ", bold("é😀")).text)
    assert (entity.offset, entity.length) == (3, 3)
