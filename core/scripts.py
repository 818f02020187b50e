"""Ranges of characters, for the inside of a pattern's brackets, of scripts whose words need their own handling."""

KATAKANA = r"\u30a1-\u30fa\u30fc"
HIRAGANA = r"\u3041-\u3096"
# Thai, Lao, Han and Hangul, matched two characters at a time.
PAIRED = r"\u0e00-\u0eff\u3005\u3400-\u9fff\uac00-\ud7a3"
UNSPACED = KATAKANA + HIRAGANA + PAIRED  # No space marks where a word ends.
INDIC = r"\u0900-\u0963\u0966-\u0dff"  # Their vowel signs are no letters to `re`.
CYRILLIC = r"\u0400-\u04ff"
