"""Changing what a network is built from: its seeds and its pack."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ...common.errors import InputError
from ...common.limits import MAX_SEEDS, check_limit
from ...knowledge import Described, Pack, choose_senses, list_of_names
from ..model.knowledge import Knowledge
from ..query.names import thing_named
from ..structure.situation import Setting, Situation


def with_seeds(situation: Situation, words: Iterable[str]) -> Situation:
    """Add seeds. The earlier ones keep their senses, and help to choose the new ones'."""
    setting, knowledge = situation.setting, situation.knowledge
    words = [word for word in list_of_names(words) if word not in setting.seeds]
    if not words:
        return situation
    knowledge.check_at_hand(words[0])
    choices = choose_senses(
        words,
        setting.environment,
        pack=knowledge.pack,
        profile=knowledge.profile,
        context=[thing.name for thing in setting.seed_things],
    )
    by_name = {seed.thing.name: seed.thing for seed in setting.seeds.values()}
    added = {
        c.word: c.described
        if ".n." in c.word
        else c.described._replace(thing=by_name.get(c.thing.name, c.thing))
        for c in choices
    }
    return _reseeded(situation, {**setting.seeds, **added})


def without_seeds(situation: Situation, words: Iterable[str]) -> Situation:
    """Remove seeds, under any of their names. What was observed of them is kept."""
    seeds = dict(situation.setting.seeds)
    for word in list_of_names(words):
        thing = thing_named(situation, word).thing
        if thing not in situation.setting.seed_things:
            raise InputError(f"'{word}' is not a seed of this network")
        seeds = {seed: meant for seed, meant in seeds.items() if meant.thing != thing}
    if not seeds:
        raise InputError("a network needs at least one seed word")
    situation.knowledge.check_at_hand("a change of seeds")
    return _reseeded(situation, seeds)


def with_pack(situation: Situation, pack: Pack) -> Situation:
    """Answer from another pack. Things are matched by their senses, and nothing else is needed."""
    setting = situation.setting
    knowledge = Knowledge.of(pack, situation.knowledge.profile)
    seeds = {word: knowledge.today(seed) for word, seed in setting.seeds.items()}
    experience = situation.experience.with_things(knowledge.today)
    return Situation(Setting(seeds, setting.environment, knowledge), experience)


def _reseeded(situation: Situation, seeds: Mapping[str, Described]) -> Situation:
    check_limit("seed words", len(seeds), MAX_SEEDS)
    return replace(situation, setting=replace(situation.setting, seeds=seeds))
