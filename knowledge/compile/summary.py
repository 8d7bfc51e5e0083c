"""What a pack holds and where it came from."""

from typing import Any

import numpy as np

from ...common.errors import FileError
from ..pack.pack import Pack, stored_files
from .manifest import fingerprint_of


def describe(pack: Pack) -> dict[str, Any]:
    """A pack's sources, counts and licences. Its tables are checked against its fingerprint."""
    facts = pack.facts
    by_relation = np.bincount(facts.relations, minlength=len(facts.relation_names)).tolist()
    counts = {
        "catalogued_things": len(pack.catalogue.things),
        "synsets": len(pack.wordnet),
        "facts": len(facts),
        "denials": int((facts.weights < 0).sum()),
        "terms": len(facts.terms),
        "articles": pack.esa.article_count - len(pack.wordnet),  # Each definition is one too.
        "indexed_words": len(pack.esa.words),
        "vectors": len(pack.vectors.terms),
        "things_with_expectations": len(pack.expectations.things),
    }
    files = stored_files(pack.folder, pack.tables)
    if fingerprint_of(files) != pack.fingerprint:
        raise FileError(f"the tables in {pack.folder} have been changed: build the pack again")
    return {
        "name": pack.name,
        "folder": str(pack.folder),
        "fingerprint": pack.fingerprint,
        "bytes": sum(path.stat().st_size for path in files),
        "counts": counts,
        "relations": dict(zip(facts.relation_names, by_relation, strict=True)),
        "sources": pack.sources,
        "inputs": pack.inputs,
    }
