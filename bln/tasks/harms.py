"""The catalogue's rules of harm, as formulas about an object that is put to one job."""

from functools import lru_cache
from typing import NamedTuple

from ...knowledge import HAS_PROPERTY, IS_A, Pack, catalogued_thing, plain_name, trait_named
from ...knowledge.catalogue import CatalogueError, HarmRule
from ..model import variables as sorts
from ..model.definitions import Definitions, chance
from ..model.facts import Fact, fact_of
from ..model.logic import Formula, Variable, all_of, any_of, negation, restricted, variables_of
from ..model.rulebook import atom_of, skeleton_of
from ..template import Atom, ParseError, atoms_of, parse_formula
from .jobs import Job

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
    is_made_for = made_for(job, pack)
    found = []
    for rule in pack.catalogue.harms.values():
        if all(not job.exposures.isdisjoint(options) for options in rule.exposures):
            skeleton = skeleton_of_harm(rule, pack)
            of_job = {
                variable: is_made_for
                if variable.sort == _MADE_FOR
                else variable.subject in job.expected
                for variable in variables_of(skeleton)
                if variable.sort in (_MADE_FOR, _EXPECTED)
            }
            if (skeleton := restricted(skeleton, of_job)) is not False:
                found.append(
                    Harm(definitions.filled_in(skeleton), rule.chance, rule.reason, rule.confirm)
                )
    for fact, words in job.required:
        is_broken = negation(definitions.all_hold([fact]))
        found.append(Harm(is_broken, 1.0, f"{words} must be left out", f"it has no {words}"))
    return found


def made_for(job: Job, pack: Pack) -> Formula:
    """That the object's row lists the job, or that it is another of the missing thing.

    Beside a missing thing, a broad use is too little: eye drops and ear drops both treat.
    """
    uses, missing = job.sure_uses, job.missing
    if missing is None:
        return Variable(sorts.LISTS, uses)
    if "critical" in job.exposures:
        uses = frozenset(use for use in uses if pack.catalogue.uses[use].role != "broad")
    is_same = Variable(sorts.EXACTLY, missing) if job.is_own_use else False
    return any_of([Variable(sorts.LISTS, uses), is_same])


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
