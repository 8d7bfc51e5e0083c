"""The way in: files and a missing object's name go in, and a validated plan comes out."""

from collections.abc import Iterable
from importlib.util import find_spec

from ...bln import Network, build
from ...common.errors import InputError, MissingExtraError
from ...common.files import PathLike
from ...common.limits import check_limit
from ...knowledge import Pack, list_of_names, plain_name
from .results import Repair

TIME_LIMIT = 30.0
MAX_TIME_LIMIT = 86_400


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
    if not (find_spec("unified_planning") and find_spec("pyperplan")):
        raise MissingExtraError("plan repair", "planning")
    from .commonsense import Commonsense
    from .kinds import Kinds
    from .mending import Mender, mend_blindly
    from .missing import find_missing
    from .planner import Planner
    from .reading import library_in_use, read_plan, read_task

    if not isinstance(time_limit, int | float) or not time_limit > 0:
        raise InputError(f"the time limit must be a positive number of seconds, not {time_limit!r}")
    check_limit("seconds for the planner", time_limit, MAX_TIME_LIMIT)
    plain_name(missing)  # Refuses what is not a name.
    places = [name.lower() for name in list_of_names(searched)]
    pack = Pack.open(pack) if network is None else network.situation.knowledge(missing).pack
    with library_in_use():
        task = read_task(domain, problem, missing)
        steps = [] if plan is None else read_plan(plan, task)
        kinds = Kinds(task, pack)
        lost = find_missing(task, kinds, steps, missing)
        words = kinds.of_object | ({lost.name: lost.kind} if lost.kind else {})
        if network is None and lost.kind:
            network = build(sorted(set(words.values())), environment, pack=pack, profile=profile)
        sense = None if network is None else Commonsense(network, words, require, min_probability)
        if sense is None or lost.name not in sense.kinds:
            return mend_blindly(task, lost, steps, Planner(time_limit))
        return Mender(task, kinds, lost, steps, sense, Planner(time_limit), places).mend(
            look_elsewhere
        )
