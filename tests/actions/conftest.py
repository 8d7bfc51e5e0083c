import copy
import shutil
from functools import cache

import numpy as np
import pytest

from situated.knowledge import Pack
from situated.knowledge.compile.manifest import write_manifest
from situated.knowledge.pack.storage import pack_rows, pack_strings, write_part


@pytest.fixture(scope="session")
def pack_of(tmp_path_factory):
    """The starter pack with other facts, each (start, relation, end) or with a weight as well."""
    starter = Pack.open()
    # Every graph reads all of WordNet, which these packs share.
    wordnet = copy.copy(starter.wordnet)
    wordnet.synonyms, wordnet.linked = cache(wordnet.synonyms), cache(wordnet.linked)

    def build(facts):
        folder = tmp_path_factory.mktemp("pack")
        for part in starter.files.values():
            shutil.copy(part, folder)
        facts = sorted((*fact, 1.0)[:4] for fact in facts)
        terms = sorted({term for start, _, end, _ in facts for term in (start, end)})
        relations = sorted({fact[1] for fact in facts})
        ends = [[terms.index(fact[2]) for fact in facts if fact[0] == term] for term in terms]
        arrays = {
            "terms": pack_strings(terms),
            "relation_names": pack_strings(relations),
            **pack_rows("ends", ends),
            "relations": np.array([relations.index(fact[1]) for fact in facts], dtype=np.uint8),
            "weights": np.array([fact[3] for fact in facts], dtype=np.float16),
        }
        write_part(folder / "conceptnet.npz", arrays)
        write_manifest(folder, "miniature", starter.sources)
        pack = Pack.open(folder)
        pack.wordnet = wordnet
        return pack

    return build
