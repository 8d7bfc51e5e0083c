"""The catalogue's rules of harm, as formulas about an object that is put to one job."""

from functools import lru_cache
from typing import NamedTuple

from ...knowledge import HAS_PROPERTY, IS_A, Pack, catalogued_thing, plain_name, trait_named
from ...knowledge.catalogue import Catalogue, CatalogueError, HarmRule
from ..model import variables as sorts
from ..model.definitions import Definitions, chance
from ..model.facts import Fact, fact_of
from ..model.logic import Formula, Variable, all_of, any_of, negation, restricted, variables_of
from ..model.rulebook import atom_of, skeleton_of
from ..template import Atom, ParseError, atoms_of, parse_formula
from .jobs import Job
from .purposes import exposures_of

_MADE_FOR, _EXPECTED = "made for", "expected"
_OF_THE_ROW = {
    "MadeFor": Variable(_MADE_FOR),
    "AsMade": Variable(sorts.AS_MADE),
    "Catalogued": Variable(sorts.CATALOGUED),
}


class Harm(NamedTuple):
    """One way for a job to do harm: its `condition` holds, and then it has this `chance`."""

    condition: Formula
    chance: float
    reason: str
    confirm: str

    @property
    def formula(self) -> Formula:
        return all_of([self.condition, chance(self.reason, self.chance)])


def harms_of(job: Job, definitions: Definitions, pack: Pack) -> list[Harm]:
    found = []
    for rule in pack.catalogue.harms.values():
        if all(not job.exposures.isdisjoint(options) for options in rule.exposures):
            skeleton = skeleton_of_harm(rule, pack)
            of_job = {
                v: _made_for(job, rule, pack) if v.sort == _MADE_FOR else v.subject in job.expected
                for v in variables_of(skeleton)
                if v.sort in (_MADE_FOR, _EXPECTED)
            }
            if (skeleton := restricted(skeleton, of_job)) is not False:
                condition = definitions.filled_in(skeleton)
                found.append(Harm(condition, rule.chance, rule.reason, rule.confirm))
    for fact, words in job.required:
        is_broken = negation(definitions.all_hold([fact]))
        found.append(Harm(is_broken, 1.0, f"it is required that {words}", words))
    return found


def _made_for(job: Job, rule: HarmRule, pack: Pack) -> Formula:
    """That the object's row lists the job, or that it is another of the missing thing."""
    uses, catalogue = job.sure_uses, pack.catalogue
    if job.missing is not None and "critical" in job.exposures:
        # A broad use is too little: eye drops and ear drops both treat.
        uses = frozenset(use for use in uses if catalogue.uses[use].role != "broad")
    # A use that is worded alike does not count if it lacks the danger: a shovel clears snow too.
    for options in rule.exposures:
        uses = uses & _uses_with(options, catalogue) or uses
    # A fork is made for gripping food, but not in a toaster: some use of it must have each danger.
    unusual = [
        options for options in rule.exposures if job.exposures.intersection(options) <= job.unusual
    ]
    is_same = Variable(sorts.EXACTLY, job.missing) if job.is_own_use and not unusual else False
    meets = [Variable(sorts.LISTS, _uses_with(options, catalogue)) for options in unusual]
    return any_of([all_of([Variable(sorts.LISTS, uses), *meets]), is_same])


@lru_cache(maxsize=256)
def _uses_with(exposures: tuple[str, ...], catalogue: Catalogue) -> frozenset[str]:
    narrow = (use.name for use in catalogue.uses.values() if use.role != "broad")
    return frozenset(
        use for use in narrow if not exposures_of(use, catalogue).isdisjoint(exposures)
    )


@lru_cache(maxsize=2048)
def skeleton_of_harm(rule: HarmRule, pack: Pack) -> Formula:
    try:
        formula = parse_formula(rule.formula)
        return skeleton_of(formula, (_meaning(atom, pack) for atom in atoms_of(formula)))
    except (ParseError, ValueError) as error:
        raise CatalogueError(f"{pack.catalogue.harms.lines[rule.name].where}: {error}") from None


def _meaning(atom: Atom, pack: Pack) -> Formula:
    catalogue, name = pack.catalogue, plain_name(atom.arguments[-1])
    if atom.function in _OF_THE_ROW:
        return _OF_THE_ROW[atom.function]
    if atom.function == IS_A:
        # By the taxonomy alone, so that no guess makes a thing a weapon.
        return Variable(sorts.KIND, catalogued_thing(catalogue.things.declared(name), pack))
    if atom.function == "Expected":
        return Variable(_EXPECTED, catalogue.properties.declared(name))
    if atom.function != HAS_PROPERTY:
        raise ValueError(f"a rule of harm cannot use {atom.function}")
    if not catalogue.property_named(name):
        catalogue.materials.declared(name)
    fact: Fact = fact_of(trait_named(name, pack))
    return atom_of((fact,))
