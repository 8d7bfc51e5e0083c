"""The command for object-action pairs."""

from typing import TYPE_CHECKING, Any

import click

from . import options
from .documents import Record, records
from .output import print_json, print_rows, print_summary, printable, warn
from .overwrite import check_output, force_option

if TYPE_CHECKING:
    from ..knowledge import Pack
    from ..knowledge.actions.model import AffordanceModel
    from ..knowledge.actions.pairs import Resolved

_METHODS = ("combined", "patterns", "connecting-paths", "common-nodes", "wu-palmer", "embedding")


@click.command()
@click.argument("words", nargs=-1, metavar="[OBJECT ACTION]")
@click.option("--pairs", "pairs_file", metavar="FILE", help="A table: object, action[, label].")
@click.option(
    "--method",
    type=click.Choice(_METHODS, case_sensitive=False),
    help="Ours, or one of the paper's. [default: combined]",
)
@click.option("--model", "model_file", metavar="FILE", help="Use what --fit wrote.")
@click.option("--threshold", type=float, help="Say yes above this score. [default: the model's]")
@options.names("--cluster", "For patterns: only those over these relations.")
@click.option("--top-k", type=int, metavar="K", help="For embedding: how many relations count.")
@click.option("--explain", is_flag=True, help="Give the reasons for every pair of a file too.")
@click.option("--fit", "fit_file", metavar="FILE", help="Fit to the labels, and write the model.")
@force_option
@click.option("--cross-validate", is_flag=True, help="Compare the methods on the labels.")
@click.option(
    "--by",
    type=click.Choice(["pair", "object", "action"], case_sensitive=False),
    help="What the ten folds keep apart. [default: pair]",
)
@options.pack
@options.as_json
def afford(
    words: tuple[str, ...],
    pairs_file: str | None,
    method: str | None,
    model_file: str | None,
    explain: bool,
    fit_file: str | None,
    force: bool,
    cross_validate: bool,
    by: str | None,
    pack: str | None,
    as_json: bool,
    **adjustments: Any,
) -> None:
    """Ask whether an action can be done by or on an object."""
    from ..knowledge import Pack
    from ..knowledge.actions.methods import Cutoff
    from ..knowledge.actions.model import AffordanceModel
    from ..knowledge.actions.pairs import read_pairs, resolve, resolve_all

    if len(words) != (2 if pairs_file is None else 0):
        raise click.UsageError('give an object and an action ("arm chair" "sit on"), or --pairs')
    learning = fit_file is not None or cross_validate
    if learning and pairs_file is None:
        raise click.UsageError("--fit and --cross-validate need labelled pairs: give --pairs FILE")
    if (fit_file is not None) + cross_validate + explain > 1:
        raise click.UsageError("give only one of --fit, --cross-validate and --explain")
    if by is not None and not cross_validate:
        raise click.UsageError("--by goes with --cross-validate")
    if fit_file is not None:
        check_output(fit_file, force, [pairs_file])

    opened = Pack.open(pack)
    model = AffordanceModel.open(model_file, method).adjusted(**adjustments)
    is_adjusted = any(value is not None for value in adjustments.values())
    if learning and is_adjusted and isinstance(model.judge, Cutoff):
        raise click.UsageError(f"fitting {model.method} chooses its threshold: give none")
    if pairs_file is None:
        [record] = _records(model, resolve_all([words], opened), opened, explain=True)
        (print_json if as_json else _print_explained)(record)
        return
    pairs = resolve(read_pairs(pairs_file), opened, labelled=learning)
    for problem in pairs.problems:
        warn(problem)
    if fit_file is not None:
        _fit(model, pairs, opened, fit_file, as_json)
    elif cross_validate:
        others = () if method or model_file else _METHODS[1:]
        models = [model, *(AffordanceModel.open(method=name) for name in others)]
        _compare(models, pairs, opened, by or "pair", as_json)
    else:
        _score(model, pairs, opened, explain, as_json)


def _score(
    model: "AffordanceModel", pairs: "Resolved", pack: "Pack", explain: bool, as_json: bool
) -> None:
    if not pairs.pairs:
        raise click.ClickException("no pair could be scored")
    scored = _records(model, pairs, pack, explain)
    if as_json:
        print_json({"method": model.method, "pairs": scored, "skipped": _skipped(pairs)})
    elif explain:
        for at, record in enumerate(scored):
            click.echo("\n" * bool(at), nl=False)
            _print_explained(record)
    else:
        print_rows([_shown(record, model.method) for record in scored])


def _fit(
    model: "AffordanceModel", pairs: "Resolved", pack: "Pack", path: str, as_json: bool
) -> None:
    fitted = model.refitted(pairs, pack)
    fitted.save(path)
    summary = {"model": path, "method": model.method, "pairs": len(pairs.pairs)}
    skipped = {"skipped": _skipped(pairs) if as_json else len(pairs.refused)}
    print_summary({**summary, "threshold": fitted.judge.threshold, **skipped}, as_json)


def _compare(
    models: list["AffordanceModel"], pairs: "Resolved", pack: "Pack", by: str, as_json: bool
) -> None:
    from ..scenarios.affordances import cross_validate

    tables = cross_validate(pairs, models, pack, by)
    if as_json:
        print_json({"tables": records(tables), "skipped": _skipped(pairs)})
        return
    for at, table in enumerate(tables):
        click.echo("\n" * bool(at) + printable(table.title))
        print_rows(table.rows)


def _records(
    model: "AffordanceModel", pairs: "Resolved", pack: "Pack", explain: bool
) -> list[Record]:
    scored = records(model.answers(pairs, pack))
    for record in scored if explain else ():
        signals, patterns = model.explain(record["object"], record["action"], pack)
        record.update(method=model.method, signals=signals, patterns=records(patterns))
    return scored


def _skipped(pairs: "Resolved") -> list[Record]:
    return [
        {"where": pair.where, "object": pair.object, "action": pair.action, "reason": str(error)}
        for pair, error in pairs.refused.items()
    ]


def _shown(record: Record, method: str) -> Record:
    row = {key: record[key] for key in ("object", "action", "sense", "probability")}
    if method != "combined":
        row["score"] = f"{record['score']:.3g}"
    return {**row, "affords": "yes" if record["affords"] else "no"}


def _print_explained(record: Record) -> None:
    print_rows([_shown(record, record["method"])])
    signals = [{"signal": name, "value": value} for name, value in record["signals"].items()]
    for rows in (signals, record["patterns"]):
        if rows:
            click.echo()
            print_rows(rows)


COMMANDS = (afford,)
