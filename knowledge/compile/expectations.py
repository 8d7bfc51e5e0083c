"""A language model's next-token probabilities, as tables of words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..pack.expectations import LOG_FLOOR, LOG_STEP
from ..pack.facts import Facts
from ..pack.spelling import FUNCTION_WORDS
from ..pack.storage import Arrays, pack_integers, pack_strings
from ..pack.vectors import Vectors
from ..pack.wordnet import ADJECTIVE, NOUN, VERB, Synset, WordNet
from .vectors import as_bytes

WORDS_PER_QUESTION = 2000
RANK = 96
EXACT_WORDS = 16

_RELATION_OF = {
    "place": "AtLocation",
    "use": "UsedFor",
    "property": "HasProperty",
    "material": "MadeOf",
    "patient": "UsedFor",
    "alternative": "AtLocation",
}


class FirstToken(NamedTuple):
    """The token with which a model begins to spell a word."""

    number: int
    text: str


def compile_expectations(
    things: Sequence[Synset],
    token_probabilities: Callable[[str], np.ndarray],
    first_tokens: Mapping[str, FirstToken],
    wordnet: WordNet,
    facts: Facts,
    vectors: Vectors,
) -> Arrays:
    """`token_probabilities(question)` is [thing, token]; `first_tokens` covers `word_forms`."""
    arrays = {
        "things": pack_integers(things),
        "thing_vectors": as_bytes(vectors.of_senses(things)),
    }
    for question in _RELATION_OF:
        tokens = token_probabilities(question)
        mentions = _mentions(question, facts)
        words, shares, doing = _share_tokens(question, first_tokens, mentions, wordnet, tokens)
        probabilities = (shares @ tokens.T).T
        known = np.array([word in vectors for word in words])
        # The root favours words that matter much to a few things over ones that matter little.
        worth = (np.sqrt(probabilities).mean(axis=0) + 0.02 * probabilities.max(axis=0)) * known
        kept = np.sort(np.argsort(-worth, kind="stable")[:WORDS_PER_QUESTION])
        chosen = [words[column] for column in kept]
        table = {
            "words": pack_strings(chosen),
            "fit_to_list": np.array(
                [_is_clean(question, word, word in doing, mentions, wordnet) for word in chosen]
            ),
            **_compress(probabilities[:, kept]),
        }
        arrays.update({f"{question}_{name}": array for name, array in table.items()})
    return arrays


def word_forms(wordnet: WordNet, seen_in_text: Iterable[str]) -> list[str]:
    """The single words that a model might answer with: lemmas, their -ing forms, and the seen."""
    lemmas = [lemma for lemma in wordnet.lemmas if lemma.isalpha()]
    verbs = [lemma for lemma in lemmas if wordnet.senses(lemma, VERB)]
    gerunds = [verb.removesuffix("e") + "ing" for verb in verbs]
    return sorted({*lemmas, *gerunds, *seen_in_text})


def _mentions(question: str, facts: Facts) -> Counter[str]:
    """How often ConceptNet gives each word as such an answer."""
    wanted = np.array([name == _RELATION_OF[question] for name in facts.relation_names], dtype=bool)
    # An alternative is a thing, and things are what facts start from.
    terms = facts.starts if question == "alternative" else facts.ends.values
    answers = (facts.terms[term] for term in terms[wanted[facts.relations]])
    return Counter(answer.split()[-1 if question == "patient" else 0] for answer in answers)


def _root(question: str, form: str, wordnet: WordNet) -> str | None:
    if question == "use" and form.endswith("ing") and (verb := next(wordnet.bases(form, VERB), "")):
        return verb
    if question == "property" and wordnet.senses(form, ADJECTIVE):
        return form
    return wordnet.lemma(form, NOUN)


def _share_tokens(
    question: str,
    first_tokens: Mapping[str, FirstToken],
    mentions: Counter[str],
    wordnet: WordNet,
    tokens: np.ndarray,
) -> tuple[list[str], sparse.csr_array, set[str]]:
    """Words, their shares of each token [word, token], and the words that come mostly as -ing.

    The token "cup" begins both "cup" and "cupboard". They share it as ConceptNet uses them.
    """
    claims: dict[int, dict[tuple[str | None, bool], float]] = defaultdict(dict)
    for form, token in first_tokens.items():
        root = None if form in FUNCTION_WORDS else _root(question, form, wordnet)
        count = mentions[root or ""]
        if token.text == form:
            claim = 2.0 * (count + 5) if root else 1e4
        elif root and len(token.text) >= 3:
            claim = count + 0.05
        else:
            continue
        key = (root, form.endswith("ing"))
        claims[token.number][key] = max(claim, claims[token.number].get(key, 0.0))

    entries = [
        (root, gerund, number, claim / sum(rivals.values()))
        for number, rivals in claims.items()
        for (root, gerund), claim in rivals.items()
        if root
    ]
    usual = tokens.mean(axis=0)
    as_gerund: dict[str, float] = defaultdict(float)
    for root, gerund, number, share in entries:
        as_gerund[root] += usual[number] * share * (3 if gerund else -1)
    words = sorted(as_gerund)
    row_of = {word: row for row, word in enumerate(words)}
    roots, _, numbers, shares = zip(*entries, strict=True)
    matrix = sparse.csr_array(
        (np.array(shares, dtype=np.float32), ([row_of[root] for root in roots], numbers)),
        shape=(len(words), tokens.shape[1]),
    )
    return words, matrix, {word for word in words if as_gerund[word] > 0}


def _is_clean(
    question: str, word: str, is_gerund: bool, mentions: Counter[str], wordnet: WordNet
) -> bool:
    if question == "use":
        return is_gerund and bool(wordnet.senses(word, VERB))
    if mentions[word] < 3:
        return False
    if question == "property":
        # Participles say what was done to a thing, not what it is like: "used", "made".
        return bool(wordnet.senses(word, ADJECTIVE)) and not any(wordnet.bases(word, VERB))
    wanted = "noun.substance" if question == "material" else "noun.artifact"
    return any(wordnet.category(sense) == wanted for sense in wordnet.senses(word)[:3])


def _compress(probabilities: np.ndarray) -> Arrays:
    logs = np.log(probabilities.astype(np.float64) + np.exp(LOG_FLOOR))
    mean_log = logs.mean(axis=0)
    centred = logs - mean_log
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :RANK].T
    coordinates = centred @ axes.T
    coordinate_bytes = as_bytes(coordinates.T).T
    top = np.argsort(-logs, axis=1, kind="stable")[:, :EXACT_WORDS]
    return {
        "mean_probability": probabilities.mean(axis=0).astype(np.float32),
        "mean_log": mean_log.astype(np.float32),
        "coordinates": np.ascontiguousarray(coordinate_bytes),
        "axes": as_bytes(axes),
        "scales": (np.abs(coordinates).max(axis=0) * np.abs(axes).max(axis=1) / 127**2).astype("f"),
        "spread": coordinate_bytes.std(axis=0).astype(np.float32),
        "top_columns": top.astype(np.uint16),
        "top_steps": np.round(np.take_along_axis(logs, top, axis=1) / LOG_STEP).astype(np.uint8),
    }
