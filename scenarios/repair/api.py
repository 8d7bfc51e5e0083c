"""The entry point: from PDDL files and a missing object's name to a validated plan."""

from collections.abc import Iterable

from ...bln import Network, build
from ...common.errors import InputError
from ...common.files import PathLike
from ...common.limits import MAX_TIME_LIMIT, check_limit
from ...knowledge import Pack, list_of_names, plain_name
from .assumptions import Solution
from .changes import Changes, changed
from .commonsense import Commonsense
from .faults import Faults
from .kinds import Kinds
from .missing_object import find_missing, narrowest
from .observations import read_facts
from .places import Places
from .planner import Planner
from .reader import read_plan, read_source, read_task
from .results import FILE_NAMES, Repair
from .search import Lookout, intact, without
from .task import Task

TIME_LIMIT = 30.0


def repair(
    domain: PathLike,
    problem: PathLike,
    missing: str | None = None,
    plan: PathLike | None = None,
    *,
    observed: str | Iterable[str] = (),
    network: Network | None = None,
    searched: Iterable[str] = (),
    look_elsewhere: bool = False,
    require: str | Iterable[str] = (),
    min_probability: float = 0.5,
    planner: str | None = None,
    time_limit: float = TIME_LIMIT,
    environment: str | None = None,
    pack: PathLike | Pack | None = None,
    profile: str = "default",
) -> Repair:
    """A plan for a PDDL problem that does without `missing`, an object or a kind of object.

    `observed` has facts about the problem's objects, such as "HasProperty(cup_1,Dirty)". `plan` is
    the file of the plan that failed. `searched` has further places of the problem where the thing
    is not, and `look_elsewhere` accepts a plan that looks for it against the odds.
    `require` and `min_probability` are as for `Network.substitutes`. `planner` is an engine of
    unified-planning or the path of a fast-downward.py, and gets `time_limit` seconds in all.
    Without a `network`, one is built from the problem's objects, with the last three arguments.

    Raises `PddlError` for a faulty file, and `NoPlanError` (or its kind `NothingSuitableError`)
    if there is no repair.
    """
    if not isinstance(time_limit, int | float) or not time_limit > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {time_limit!r}")
    check_limit("seconds for the planner", time_limit, MAX_TIME_LIMIT)
    texts = _as_list(observed)
    if missing is None and not texts and network is None:
        raise InputError("say what went wrong, with --missing, --observed or both")
    if missing is not None:
        plain_name(missing)  # Refuses what is not a name.
    task = _read(domain, problem, (missing or "").strip().lower())
    facts = read_facts(task, texts)
    steps = [] if plan is None else read_plan(read_source(plan), task)
    engine, kinds = Planner(planner, task, time_limit), Kinds(task, pack := Pack.open(pack))
    lost = [] if missing is None else [find_missing(task, kinds, steps, missing)]
    words = kinds.of_object | {thing.name: thing.kind for thing in lost if thing.kind}
    seeds = sorted(set(words.values())) or ["object"]
    network = network or build(seeds, environment, pack=pack, profile=profile)
    sense = Commonsense.of(network, kinds, words, _as_list(require), min_probability)

    places = Places(task, sense)
    moves, not_at = places.sighted(facts)
    sense = sense.having_observed(fact for fact in facts if not places.is_sighting(fact))
    # An object that was not found at its stated place is missing too.
    gone = {name for thing in lost for name in thing.names}
    moved = {name for fact in moves.added for name in fact[1:]}
    for name in sorted(not_at.keys() - gone - moved):
        if not places.stated_for(name).isdisjoint(not_at[name]):
            lost.append(find_missing(task, kinds, steps, name))

    solution = Solution(changed(task, moves), steps)
    for thing in lost:
        tried = [name.lower() for name in list_of_names(searched)] + not_at.get(thing.name, [])
        solution = without(solution, thing, sense, engine, Lookout(tried, look_elsewhere))
    solution = Faults(sense, engine).repaired(solution if lost else intact(solution, engine))

    lines = [str(step) for step in solution.steps]
    files = solution.task.domain.text, solution.task.problem.text, "".join(f"{s}\n" for s in lines)
    return Repair(
        lines,
        list(solution.assumptions),
        sorted(solution.missing),
        list(solution.places),
        dict(zip(FILE_NAMES, files, strict=True)),
    )


def _as_list(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _read(domain: PathLike, problem: PathLike, missing: str) -> Task:
    """Puts back a missing object that was struck from :objects, but not from the facts or goal."""
    task = read_task(read_source(domain), read_source(problem), undeclared=[missing])
    types = [
        type_name
        for atom in [*task.facts, *task.goal_atoms]
        for term, type_name in zip(atom[1:], task.signatures[atom[0]], strict=True)
        if term == missing and missing not in task.type_of
    ]
    type_name = narrowest(task, types)
    return task if type_name is None else changed(task, Changes(types={missing: type_name}))
