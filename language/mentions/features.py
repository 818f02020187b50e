"""The features of a remark. It is longer than a request, so the shape of its sentences counts for more."""

from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from language.en.grammar_words import SMALL_WORDS
from language.features import Word, message_features, word_features

_WINDOWS = ((0, 0), (-1, 0), (0, 1), (-2, 0), (0, 2), (-1, 1))


def remark_features(words: Sequence[Word]) -> list[set[str]]:
    """Return a remark's words, pairs, words near a time, sentence shapes and letter groups."""
    keys = [key for key, _ in groupby(word.time or word.key for word in words)]
    near = {
        f"{'left' if other < at else 'right'} {keys[other]}"
        for at, key in enumerate(keys)
        if key.startswith("<")
        for other in range(max(0, at - 4), min(len(keys), at + 3))
        if other != at
    }
    near |= {f"first {key}" for key in keys[:3]} | {f"time {word.key}" for word in words if word.time}
    outline = ["^", *(key for key, _ in groupby(map(_shape, words))), "$"]
    shapes = {f"shape {outline[at : at + size]}" for size in (2, 3) for at in range(len(outline) - size + 1)}
    pairs = {f"{one} {other}" for one, other in pairwise(["^", *keys, "$"])}
    return [set(keys), pairs, near, shapes, message_features(words)[1]]


def remark_word_features(
    words: Sequence[Word], kind: str, own: Collection[str], common: Collection[str]
) -> list[list[str]]:
    """Return the features of each word: those that it would have in a request, and its place in the remark."""
    features = word_features(words, kind, own, common)
    shapes, keys = (["^"] * 3 + each + ["$"] * 3 for each in ([*map(_shape, words)], [w.time or w.key for w in words]))
    times = [at for at, word in enumerate(words) if word.time in ("<day>", "<delay>", "<until>", "<clock>")]
    sentence = 0
    for index, word in enumerate(words):
        at = index + 3
        to_time = max(-5, min(7, min((each - index for each in times), key=abs))) if times else None
        after_a_time = any(each < index and not words[each + 1].time for each in times)
        features[index] += [
            *(f"shapes {left} {shapes[at + left : at + right + 1]}" for left, right in _WINDOWS),
            *(f"key {step} {keys[at + step]}" for step in (-3, -2, -1, 1, 3)),
            f"to time {to_time} {shapes[at]}",
            f"{kind} to time {to_time}",
            f"{kind} sentence {min(sentence, 2)}",
            f"{kind} second time {word.time} {after_a_time}",
            f"time after {keys[at - 1]} {word.time}",
            f"position {min(index, 6)} {shapes[at]}",
            f"length {min(len(word.key), 9)} {word.key in common}",
            f"owner {word.key.endswith('s')} {word.capital} {shapes[at + 1]}",
        ]
        sentence += word.key in (".", "!", "?")
    return features


def _shape(word: Word) -> str:
    """Return a small word as it is, and of any other only its class. So "my sister is" is like "my uncle is"."""
    if word.time or word.key in SMALL_WORDS or not word.key.isalnum():
        return word.time or word.key
    ending = next((each for each in ("ed", "ing") if word.key.endswith(each) and len(word.key) > 4), "")
    return f"-{ending}" if ending else "Name" if word.capital else "word"
