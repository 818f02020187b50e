"""Numbers and ordinals, in digits and in words."""

from language.when.grammar import phrases, rule, same
from language.when.tokens import Token

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty|fourty fifty sixty seventy eighty ninety"
_FIRSTS = "first second third fourth fifth sixth seventh eighth ninth"
_TENTHS = "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"

phrases("ones", {word: n for n, word in enumerate(_ONES.split(), 1)})
phrases("tens", {word: n * 10 for n, word in enumerate(_TENS.split(), 2)})
phrases("number_word", {word: n for n, word in enumerate(_TEENS.split(), 10)})
same("number_word", "<ones>", "<tens>")
phrases("firsts", {word: n for n, word in enumerate(_FIRSTS.split(), 1)})
phrases("ordinal", {word: n for n, word in enumerate(_TENTHS.split(), 10)} | {"thirtieth": 30})
same("ordinal", "<firsts>")
same("number", "<number_word>")


@rule("number", "<digits>")
@rule("ordinal", "<digits> st|nd|rd|th")
def digits(token: Token) -> int:
    return int(token.text)


@rule("number_word", "<tens> -? <ones>")
@rule("ordinal", "<tens> -? <firsts>")
def compound(tens: int, ones: int) -> int:
    return tens + ones


@rule("number", "a? <ones>? hundred and? <number_word>?")
def hundred(hundreds: int | None, rest: int | None) -> int:
    return 100 * (hundreds or 1) + (rest or 0)


phrases("fraction", {"a|one? half": 0.5, "a|one? quarter": 0.25, "three -? quarters": 0.75})
phrases("fraction", {"1⁄2": 0.5, "1⁄4": 0.25, "3⁄4": 0.75})
phrases("amount", {"a|an|another": 1, "a? couple|pair of?": 2, "a? few": 3, "a dozen": 12})
same("amount", "<number> more?", "another <number>", "<fraction> of? a|an?")


@rule("fraction", "<digits> ~/ ~<digits>")
def ratio(above: Token, below: Token) -> float | None:
    return int(above.text) / int(below.text) if 0 < int(above.text) < int(below.text) <= 4 else None


@rule("amount", "<digits> ~.|, ~<digits>")
def decimal(whole: Token, rest: Token) -> float:
    thousands = len(rest.text) == 3 and rest.text.endswith("00") and int(whole.text) > 0
    return int(whole.text + rest.text) if thousands else float(f"{whole.text}.{rest.text}")


@rule("amount", "<number> and|&? <fraction>")
def mixed(whole: int, fraction: float) -> float:
    return whole + fraction
