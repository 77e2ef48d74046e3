"""The dictionaries behind lemmas. simplemma gives a form one lemma, and the others list all."""

import functools
import gzip
import json
from collections import Counter
from collections.abc import Iterator
from importlib import metadata, resources
from typing import Any

import pyarrow as pa
import stopwordsiso
from pyarrow import compute, parquet

from lscnb import cache

_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "sh": "hbs"}
_CLASSES = ("noun", "verb", "adj", "adv")
_TABLE_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt", "sv")  # those of spaCy's lookup data
_SHORTEST_ENDING, _FEWEST_MODELS = 3, 3  # letters and lemmas, for inflecting a word by analogy
_GERMAN_ADJECTIVES = "isch", "lich", "ig", "igt"  # unlike "lieb", they have no noun such as "Liebe"
_ACUTE = dict(zip("aeiou", "áéíóú", strict=True))
_LEAST_LIKELY = 0.03  # pymorphy's probability of a reading that is worth listing
# The dictionaries file "madame" under "monsieur", and "M" under "mètre". Case tells "M" from "m".
FRENCH_TITLES = {
    **dict.fromkeys(["monsieur", "messieurs", "m'sieur", "M", "MM", "mr"], "monsieur"),
    **dict.fromkeys(["madame", "mesdames", "mme", "mmes"], "madame"),
    **dict.fromkeys(["mademoiselle", "mesdemoiselles", "mlle", "mlles"], "mademoiselle"),
}


def has_lemmatiser(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _SIMPLEMMA_CODES.get(language, language) in SUPPORTED_LANGUAGES


def has_forms(language: str) -> bool:
    """Say whether `lemmas_of` and `forms_of` know this language."""
    return language in ("en", "ru", *_TABLE_LANGUAGES)


def look_up(word: str, language: str) -> str:
    import simplemma

    if not word or not has_lemmatiser(language):
        return word
    if language == "fr" and "œ" in word and not is_known(word, language):
        return look_up(word.replace("œ", "oe"), language).replace("oe", "œ")
    return simplemma.lemmatize(word, lang=_SIMPLEMMA_CODES.get(language, language))


def is_known(word: str, language: str) -> bool:
    """Whether the lemmatiser's dictionary has this word."""
    import simplemma

    code = _SIMPLEMMA_CODES.get(language, language)
    return bool(word) and has_lemmatiser(language) and simplemma.is_known(word, lang=code)


def _spacy_data(language: str, name: str) -> dict[str, Any]:
    file = resources.files("spacy_lookups_data") / "data" / f"{language}_lemma_{name}.json.gz"
    return json.loads(gzip.decompress(file.read_bytes())) if file.is_file() else {}


def _spacy_pairs(language: str) -> Iterator[tuple[str, str]]:
    """Yield each form with each of its lemmas."""
    tables = [_spacy_data(language, f"lookup{end}") for end in ("", *(f"_{c}" for c in _CLASSES))]
    exceptions = _spacy_data(language, "exc")
    for table in [*tables, *(exceptions.get(name, {}) for name in _CLASSES)]:
        for form, lemmas in table.items():
            yield from ((form, lemma) for lemma in ([lemmas] if type(lemmas) is str else lemmas))
    if language == "fr":  # whose regular forms are given as rules
        lemmas, rules = _spacy_data(language, "index"), _spacy_data(language, "rules")
        rules["verb"].append(["e", "er"])  # "il porte", which the rules lack
        for name in _CLASSES:
            for ending, of_lemma in rules.get(name, []):
                fitting = (lemma for lemma in lemmas[name] if lemma.endswith(of_lemma))
                yield from ((lemma.removesuffix(of_lemma) + ending, lemma) for lemma in fitting)


@functools.cache
def _form_table(language: str) -> pa.Table:
    """spaCy's JSON takes seconds to load, so it is cached as Parquet."""

    def write(path: Any) -> None:
        forms, lemmas = zip(*set(_spacy_pairs(language)), strict=True)
        parquet.write_table(pa.table({"form": forms, "lemma": lemmas}), path)

    key = cache.content_key(language, "forms", metadata.version("spacy-lookups-data"))
    return parquet.read_table(cache.cached_file("lexicons", key, write))


def with_an_accent(word: str) -> list[str]:
    """Give the word with an acute accent on each of its vowels in turn."""
    vowels = [place for place, letter in enumerate(word) if letter in _ACUTE]
    return [word[:place] + _ACUTE[word[place]] + word[place + 1 :] for place in vowels]


@functools.cache
def _current_words(language: str) -> frozenset[str]:
    """The forms of spaCy's table, and the common words that never change their form."""
    code = _SIMPLEMMA_CODES.get(language, language)
    columns = _form_table(code).columns if code in (*_TABLE_LANGUAGES, "da", "nb") else []
    forms = (word for words in columns for word in compute.utf8_lower(words).to_pylist())
    common = stopwordsiso.stopwords("no" if code == "nb" else code)
    if code == "es":  # its list also has misspellings, such as "habia" and "pais"
        unknown = (word for word in common if not is_known(word, code))
        common -= {w for w in unknown if any(is_known(new, code) for new in with_an_accent(w))}
    return frozenset([*forms, *(word for word in common if len(word) > 2 and "ß" not in word)])


def is_current(word: str, language: str) -> bool:
    """Say whether a word in lower case is listed as being in today's spelling."""
    return word in _current_words(language)


def is_listed(word: str, language: str) -> bool:
    """Say whether any of the dictionaries has a word in lower case."""
    if language == "fr" and "œ" in word and is_listed(word.replace("œ", "oe"), language):
        return True
    return is_known(word, language) or is_current(word, language)


def _listed(language: str, given: str, word: str, wanted: str) -> list[str]:
    if language not in _TABLE_LANGUAGES:
        return []
    table, word = _form_table(language), word.replace("œ", "oe")  # it has no ligatures
    return sorted(table.filter(compute.equal(table[given], word))[wanted].to_pylist())


def _by_analogy(lemma: str, language: str) -> list[str]:
    """Inflect a word, such as a new compound, like the listed words with its longest ending."""
    models, ending = _form_table(language), ""
    for length in range(_SHORTEST_ENDING, len(lemma) + 1):
        alike = models.filter(compute.ends_with(models["lemma"], lemma[-length:]))
        if len(alike["lemma"].unique()) < _FEWEST_MODELS:
            break
        models, ending = alike, lemma[-length:]
    if not ending:
        return []
    pairs = list(zip(models["form"].to_pylist(), models["lemma"].to_pylist(), strict=True))
    stems = ((form, model.removesuffix(ending)) for form, model in pairs)
    endings = Counter(form.removeprefix(stem) for form, stem in stems if form.startswith(stem))
    least = len({model for _, model in pairs}) / 2
    return [lemma.removesuffix(ending) + end for end, count in endings.items() if count >= least]


def _is_another_word(form: str, lemma: str, language: str) -> bool:
    """Say whether the dictionary has a form as a word of its own, or under an unrelated one."""
    listed = look_up(form, language)
    return is_known(form, language) and (listed == form or not listed.startswith(lemma[:-1]))


@functools.cache
def _russian() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


@functools.lru_cache(maxsize=1 << 16)
def lemmas_of(form: str, language: str) -> list[str]:
    """List every lemma that a form can belong to."""
    if language == "en":
        from lemminflect import getAllLemmas

        # After a class's first lemma come other words ("leave", "leaf"), and rare spellings.
        return [
            lemma
            for word_class, lemmas in getAllLemmas(form).items()
            for lemma in (lemmas if word_class == "NOUN" else lemmas[:1])
        ]
    if language == "ru":
        return [
            parse.normal_form for parse in _russian().parse(form) if parse.score > _LEAST_LIKELY
        ]
    if language == "fr" and form in FRENCH_TITLES:
        return [FRENCH_TITLES[form]]
    return _listed(language, "form", form, "lemma")


@functools.lru_cache(maxsize=1 << 12)
def forms_of(lemma: str, language: str) -> list[str]:
    """List the inflected forms of a lemma."""
    if language == "en":
        from lemminflect import getAllInflections

        return [form for forms in getAllInflections(lemma).values() for form in forms]
    if language == "ru":
        plain = lemma.replace("ё", "е")
        parses = [p for p in _russian().parse(lemma) if p.normal_form.replace("ё", "е") == plain]
        lexeme = {form.word for parse in parses for form in parse.lexeme}
        return [f for f in sorted(lexeme) if parses[0].normal_form in lemmas_of(f, language)]
    if language == "fr" and lemma == "monsieur":  # whose listed forms are mostly other titles
        return [lemma, "messieurs"]
    guessed = _by_analogy(lemma, language) if language in _TABLE_LANGUAGES else []
    fitting = [form for form in guessed if not _is_another_word(form, lemma, language)]
    forms = _listed(language, "lemma", lemma, "form") + fitting
    if language == "de" and lemma.endswith(_GERMAN_ADJECTIVES):  # as in "Französische Revolution"
        forms += [form.capitalize() for form in forms if form != lemma]
    return forms
