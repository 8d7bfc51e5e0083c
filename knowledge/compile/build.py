"""Building a pack: the parts that are given are compiled, and the rest copied from another pack."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from ...common.files import PathLike
from ..pack.facts import Facts
from ..pack.pack import OWN_ROWS, PARTS, Pack, part_files
from ..pack.storage import Part, write_part
from ..sources.conceptnet import FactSource, open_facts
from ..sources.reports import Progress, Report, silently
from ..sources.wikipedia import open_articles
from ..sources.workers import Workers
from .conceptnet import compile_facts
from .esa import DEFINITIONS_CREDIT, compile_esa
from .manifest import drafting, publish
from .new_vectors import extended_vectors
from .own_rows import read_own_rows, store_own_rows


def build_pack(
    folder: PathLike,
    conceptnet: Sequence[PathLike | FactSource] = (),
    wikipedia: Sequence[PathLike] = (),
    *,
    catalogue: Sequence[PathLike] = (),
    base: PathLike | Pack | None = None,
    replace_facts: bool = False,
    workers: Workers | None = None,
    progress: Progress = silently,
) -> Pack:
    """Build a pack in `folder`, on top of `base` or the starter pack.

    Facts are added to the base's, unless `replace_facts`. Articles replace its ESA index.
    The tables in `catalogue` add things, uses, places and materials, or correct the base's.
    Whatever goes wrong, a pack that was in `folder` stays whole.
    """
    base, workers = Pack.open(base), workers or Workers()
    # Every file is recognised first, so that a wrong one is refused before hours of work.
    own_rows = [read_own_rows(path) for path in catalogue]
    fact_sources = [
        source if isinstance(source, FactSource) else open_facts(Path(source), workers, progress)
        for source in conceptnet
    ]
    article_sources = [open_articles(Path(path), workers, progress) for path in wikipedia]
    credits = {part: list(base.sources[part]) for part in PARTS}
    inputs = list(base.inputs)
    if tables := [*base.sources.get(OWN_ROWS, []), *(own.path.name for own in own_rows)]:
        credits[OWN_ROWS] = list(dict.fromkeys(tables))

    def credit(part: str, reports: list[Report], replacing: bool) -> None:
        if replacing:
            credits[part].clear()
            inputs[:] = [record for record in inputs if record["part"] != part]
        credits[part] = list(dict.fromkeys(credits[part] + [r.credit() for r in reports]))
        inputs.extend({"part": part, **report.record()} for report in reports)

    with drafting(Path(folder)) as draft:
        store_own_rows(own_rows, base, draft / OWN_ROWS)
        files = part_files(draft)
        for part, path in files.items():
            shutil.copyfile(base.files[part], path)
        if fact_sources:
            _add_facts(files, fact_sources, base, replace_facts, progress)
            credit("conceptnet", [source.report for source in fact_sources], replace_facts)
        if article_sources:
            index = compile_esa(article_sources, Part(files["wordnet"]), progress)
            write_part(files["esa"], index)
            credit("esa", [source.report for source in article_sources], replacing=True)
            credits["esa"].append(DEFINITIONS_CREDIT)
        return publish(draft, Path(folder), credits, inputs)


def _add_facts(
    files: dict[str, Path], sources: list[FactSource], base: Pack, replace: bool, progress: Progress
) -> None:
    facts = Part(files["conceptnet"])
    kept = None if replace else base.facts
    write_part(facts.path, compile_facts(sources, Part(files["wordnet"]), kept))
    progress("Finding vectors for new words", 0, None)
    vectors = Part(files["vectors"])
    stored = vectors.array("vectors")
    write_part(vectors.path, extended_vectors(base.vectors, stored, Facts(facts), base.facts))
