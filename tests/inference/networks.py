"""Networks for the tests, and their marginals by enumeration, which uses none of the engine."""

import itertools
import math

import numpy as np

from situated.inference import (
    BOOLEAN,
    And,
    Deterministic,
    GroundNetwork,
    Node,
    NoisyOr,
    Or,
    SparseTable,
    Table,
)

METHODS = ("exact", "lw", "gibbs")


def names(prefix, count):
    return tuple(f"{prefix}{index}" for index in range(count))


def coin(name, chance):
    return Node(name, BOOLEAN, (), Table([1 - chance, chance]))


def sensor(name, parent, if_false, if_true):
    rows = [[1 - if_false, if_false], [1 - if_true, if_true]]
    return Node(name, BOOLEAN, (parent,), Table(rows))


def copy_of(name, parent):
    return Node(name, BOOLEAN, (parent,), Deterministic([0, 1]))


def chance_of(cpf, parents, state):
    """The probability of one state given the parents' states, straight from the definition."""
    if isinstance(cpf, Table):
        return cpf.probabilities[(*parents, state)]
    if isinstance(cpf, Deterministic):
        return float(cpf.outcomes[parents] == state)
    if isinstance(cpf, NoisyOr):
        quiet = (1 - cpf.leak) * math.prod((1 - cpf.strengths) ** np.array(parents))
        return 1 - quiet if state else quiet
    if isinstance(cpf, And | Or):
        tests = [found == tested for found, tested in zip(parents, cpf.states, strict=True)]
        return float((all(tests) if isinstance(cpf, And) else any(tests)) == state)
    for configuration, row in zip(cpf.configurations.tolist(), cpf.probabilities, strict=True):
        if list(parents[: len(configuration)]) == configuration:
            return row[state]
    return chance_of(cpf.backoff, parents[len(parents) - cpf.backoff.arity :], state)


def enumerate_marginals(network, evidence, soft=None):
    """Every marginal from the full joint table, or None if the evidence is impossible."""
    order = list(network)
    worlds = np.indices([len(node.states) for node in network.nodes]).reshape(len(order), -1)
    columns = dict(zip(order, worlds, strict=True))
    joint = np.ones(worlds.shape[1])
    for node in network.nodes:
        family = (*node.parents, node.name)
        table = np.empty([len(network[name].states) for name in family])
        for index in np.ndindex(table.shape):
            table[index] = chance_of(node.cpf, index[:-1], index[-1])
        joint *= table[tuple(columns[name] for name in family)]
    for name, state in evidence.items():
        joint *= columns[name] == network[name].states.index(state)
    for name, likelihoods in (soft or {}).items():
        joint *= np.asarray(likelihoods)[columns[name]]
    if not joint.any():
        return None
    return {name: np.bincount(columns[name], joint) / joint.sum() for name in order}


def largest_error(posterior, truth):
    return max(np.abs(posterior.probabilities(name) - truth[name]).max() for name in posterior)


def marginals_of(posterior):
    return {name: posterior.probabilities(name) for name in posterior}


def random_rows(chance, shape):
    """Distributions along the last axis, in which about one entry in seven is zero."""
    rows = chance.dirichlet(np.full(shape[-1], 0.7), shape[:-1])
    rows[(chance.random(shape) < 0.15) & (rows < rows.max(axis=-1, keepdims=True))] = 0
    return rows / rows.sum(axis=-1, keepdims=True)


def random_cpf(chance, parent_sizes, size, may_be_sparse=True):
    kind = chance.integers(8)
    if kind == 0:
        return Deterministic(chance.integers(size, size=parent_sizes))
    if kind == 1 and size == 2:
        return (And, Or)[chance.integers(2)]([chance.integers(count) for count in parent_sizes])
    if kind in (2, 3) and {size, *parent_sizes} == {2}:
        return NoisyOr(chance.random(len(parent_sizes)), chance.choice([0, 0.1]))
    if kind == 4 and parent_sizes and may_be_sparse:
        leading = chance.integers(1, len(parent_sizes) + 1)
        every = list(itertools.product(*map(range, parent_sizes[:leading])))
        listed = chance.permutation(every)[: chance.integers(1, 4)]
        backoff = random_cpf(chance, parent_sizes[chance.integers(leading + 1) :], size, False)
        return SparseTable(listed, random_rows(chance, (len(listed), size)), backoff)
    return Table(random_rows(chance, (*parent_sizes, size)))


def random_network(seed, count=9, most_parents=5):
    """Nodes of every kind of CPF and of one to five states, in a shuffled order."""
    chance = np.random.default_rng(seed)
    nodes = []
    for name in names("v", count):
        size = chance.choice([1, 2, 3, 5], p=[0.04, 0.7, 0.2, 0.06])
        parents = [nodes[at] for at in chance.permutation(len(nodes))]
        parents = parents[: chance.integers(most_parents + 1)]
        cpf = random_cpf(chance, [len(parent.states) for parent in parents], size)
        nodes.append(Node(name, names("s", size), tuple(parent.name for parent in parents), cpf))
    return GroundNetwork([nodes[at] for at in chance.permutation(count)])


def random_evidence(network, seed):
    """Up to three observations and one likelihood, which together may be impossible."""
    chance = np.random.default_rng([seed, 1])
    softened, *others = (network.nodes[at] for at in chance.permutation(len(network)))
    hard = {
        node.name: node.states[chance.integers(len(node.states))]
        for node in others[: chance.integers(4)]
    }
    return hard, {softened.name: 3 * chance.random(len(softened.states))}


def star(kinds, seed=0, places=6, suffix=""):
    """One object as a situated network has it: a kind, and boolean atoms that depend on it."""
    chance = np.random.default_rng(seed)
    kind, shelves = f"Kind{suffix}", names(f"At{suffix}_", places)

    def rows(count):
        true = chance.beta(0.3, 1.0, count)
        return np.stack([1 - true, true], axis=1)

    room = SparseTable(np.arange(kinds - 1), rows(kinds - 1), NoisyOr(chance.random(places), 0.01))
    return [
        Node(kind, names("k", kinds), (), Table(np.full(kinds, 1 / kinds))),
        Node(f"IsPan{suffix}", BOOLEAN, (kind,), Deterministic(np.arange(kinds) == 0)),
        Node(f"IsTool{suffix}", BOOLEAN, (kind,), Deterministic(np.arange(kinds) < kinds // 2)),
        *(Node(shelf, BOOLEAN, (kind,), Table(rows(kinds))) for shelf in shelves),
        Node(f"Room{suffix}", BOOLEAN, (kind, *shelves), room),
        Node(f"Both{suffix}", BOOLEAN, (f"Room{suffix}", f"IsTool{suffix}"), And([1, 0])),
    ]


def all_pairs(count, rows, seed=0):
    """Coins with a child for every pair. Once those are observed, no elimination is narrow."""
    chance = np.random.default_rng(seed)
    causes = names("cause", count)
    nodes = [coin(cause, chance.uniform(0.3, 0.7)) for cause in causes]
    pairs = {f"{a}-{b}": (a, b) for a, b in itertools.combinations(causes, 2)}
    nodes += [Node(name, BOOLEAN, parents, Table(rows)) for name, parents in pairs.items()]
    return nodes, dict.fromkeys(pairs, "True")


def agreement(if_equal, if_different):
    """Rows for a child whose chance of being true depends on whether its two parents agree."""
    equal, different = [1 - if_equal, if_equal], [1 - if_different, if_different]
    return [[equal, different], [different, equal]]


def all_pairs_marginals(nodes, count, if_equal, if_different):
    """The marginals of the coins of `all_pairs`, from the distribution of the number of heads."""
    priors = [node.cpf.probabilities for node in nodes[:count]]
    heads = np.arange(count + 1)
    likelihood = (if_different / if_equal) ** (heads * (count - heads))
    truth = {}
    for index, prior in enumerate(priors):
        others = np.ones(1)
        for other in priors[:index] + priors[index + 1 :]:
            others = np.convolve(others, other)
        row = prior * [others @ likelihood[:-1], others @ likelihood[1:]]
        truth[nodes[index].name] = row / row.sum()
    return truth
