"""The way in: files and a missing object's name go in, and a validated plan comes out."""

from collections.abc import Iterable

from ...bln import Network, build
from ...common.errors import InputError
from ...common.files import PathLike
from ...common.limits import MAX_TIME_LIMIT, check_limit
from ...knowledge import Pack, list_of_names, plain_name
from .assumptions import Solution
from .changes import Changes, changed
from .commonsense import Commonsense
from .kinds import Kinds
from .missing_object import find_missing, narrowest
from .planner import Planner
from .reader import read_plan, read_source, read_task
from .results import FILE_NAMES, Repair
from .search import Search, replanned
from .task import Task

TIME_LIMIT = 30.0


def repair(
    domain: PathLike,
    problem: PathLike,
    missing: str,
    plan: PathLike | None = None,
    *,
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

    `plan` is the file of the plan that failed. `searched` has further places of the problem where
    the thing is not, and `look_elsewhere` accepts a plan that looks for it against the odds.
    `require` and `min_probability` are as for `Network.substitutes`. The planner gets `time_limit`
    seconds in all. Without a `network`, one is built from the problem's objects, with the last
    three arguments.

    Raises `PddlError` for a faulty file, and `NoPlanError` (or its kind `NothingSuitableError`)
    if there is no repair.
    """
    if not isinstance(time_limit, int | float) or not time_limit > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {time_limit!r}")
    check_limit("seconds for the planner", time_limit, MAX_TIME_LIMIT)
    plain_name(missing)  # Refuses what is not a name.
    places = [name.lower() for name in list_of_names(searched)]
    task = _read(domain, problem, missing.strip().lower())
    start = Solution(task, [] if plan is None else read_plan(read_source(plan), task))
    engine = Planner(planner, task, time_limit)
    kinds = Kinds(task, pack := Pack.open(pack))
    lost = find_missing(task, kinds, start.steps, missing)
    words = kinds.of_object | ({lost.name: lost.kind} if lost.kind else {})
    if network is None and lost.kind:
        network = build(sorted(set(words.values())), environment, pack=pack, profile=profile)
    sense = None if network is None else Commonsense(network, words, require, min_probability)
    if sense is None or lost.name not in sense.kinds:
        solution, whereabouts = replanned(start, lost, engine), []
    else:
        search = Search(start, kinds, lost, sense, engine, places)
        solution, whereabouts = search.best(look_elsewhere), search.whereabouts
    steps = [str(step) for step in solution.steps]
    texts = solution.task.domain.text, solution.task.problem.text, "".join(f"{s}\n" for s in steps)
    return Repair(
        steps,
        list(solution.assumptions),
        sorted(lost.names),
        [placement.place for placement in whereabouts],
        dict(zip(FILE_NAMES, texts, strict=True)),
    )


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
