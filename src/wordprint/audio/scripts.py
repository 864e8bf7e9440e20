"""Which Piper voices can read which scripts. The others say "Chinese letter", or spell the word."""

import unicodedata

from wordprint.base.errors import WordprintError

# The first word of a letter's Unicode name: the languages that read it, and a voice that does.
_READERS = {
    "ARABIC": ("ar fa ku ps sd ug ur", "ar_JO-kareem-medium"),
    "ARMENIAN": ("hy", None),
    "BENGALI": ("as bn", None),
    "CJK": ("ja yue zh", "zh_CN-huayan-medium"),
    "CYRILLIC": ("be bg kk ky mk mn ru sr tt uk", "ru_RU-irina-medium"),
    "DEVANAGARI": ("hi mr ne", "hi_IN-pratham-medium"),
    "ETHIOPIC": ("am ti", None),
    "GEORGIAN": ("ka", "ka_GE-natia-medium"),
    "GREEK": ("el", "el_GR-rapunzelina-low"),
    "GUJARATI": ("gu", None),
    "GURMUKHI": ("pa", None),
    "HANGUL": ("ko", None),
    "HEBREW": ("he", None),
    "HIRAGANA": ("ja", None),
    "KANNADA": ("kn", None),
    "KATAKANA": ("ja", None),
    "MALAYALAM": ("ml", "ml_IN-meera-medium"),
    "ORIYA": ("or", None),
    "SINHALA": ("si", None),
    "TAMIL": ("ta", None),
    "TELUGU": ("te", None),
    "THAI": ("th", None),
}
_SPELT = 3  # phonemes for each letter; a word that is spelt out has more


def check_script(text: str, voice: str) -> None:
    """By the voice's name alone, so that nothing is downloaded for a refusal."""
    for letter in filter(str.isalpha, text):
        if readers := _READERS.get(unicodedata.name(letter, "").partition(" ")[0]):
            languages, example = readers[0].split(), readers[1]
            if voice.partition("_")[0] not in languages:
                raise _refusal(
                    text, voice, example or f"one whose name starts with {languages[0]}_"
                )


def check_not_spelt(text: str, voice: str, phonemes: list[str]) -> None:
    """eSpeak spells out a word with a letter that it does not know, as English does `tiếng`."""
    known = any(unicodedata.name(c, "").partition(" ")[0] in _READERS for c in text)
    foreign = any(letter.isalpha() and not letter.isascii() for letter in text)
    sounds = sum(phoneme.isalpha() and phoneme not in "ˈˌː" for phoneme in phonemes)
    if foreign and not known and sounds > _SPELT * len(text):
        raise _refusal(text, voice, "vi_VN-vais1000-medium for Vietnamese")


def _refusal(text: str, voice: str, example: str) -> WordprintError:
    return WordprintError(
        f"{voice} cannot say {text!r}; use recordings, or give --voice a Piper voice of that "
        f"language, such as {example}"
    )
