"""The peers of the inference benchmark, each on one thread."""

import itertools
import math
import multiprocessing
import resource
import time

import numpy as np
import pyagrum
from timing import seconds_per_call

EXACT_ENGINES = ("VariableElimination", "LazyPropagation", "ShaferShenoyInference")
# An engine that cannot answer once within these is not the best one.
MOST_SECONDS = 10
MOST_BYTES = 8_000_000_000
GIBBS_SECONDS = 2


def pgmpy_samples_per_second(model, evidence):
    from pgmpy.factors.discrete import State
    from pgmpy.sampling import BayesianModelSampling

    sampler = BayesianModelSampling(model)
    states = [State(name, state) for name, state in evidence.items()]
    # Enough that its fixed cost for a call does not count against it.
    count = max(8000, 2_000_000 // len(model))
    return count / seconds_per_call(
        lambda: sampler.likelihood_weighted_sample(states, count, seed=1, show_progress=False)
    )


def to_pyagrum(network):
    """Built from the tables, since pyAgrum reads BIF files in single precision."""
    pyagrum.setNumberOfThreads(1)
    peer = pyagrum.BayesNet()
    for node in network.nodes:
        peer.add(pyagrum.LabelizedVariable(node.name, "", len(node.states)))
    for node in network.nodes:
        # Its tables put the parent that was added last on the first axis.
        for parent in reversed(node.parents):
            peer.addArc(parent, node.name)
        peer.cpt(node.name).fillWith(node.cpf.probabilities.ravel().tolist())
    return peer


def best_exact_engine(network, workloads):
    """For each workload, the least seconds a query of any engine; and marginals for the first."""
    peer = to_pyagrum(network)
    best, marginals = [math.inf] * len(workloads), None
    for engine in EXACT_ENGINES:
        # A child process, because an engine may exhaust memory or run for hours.
        context = multiprocessing.get_context("fork")
        receiver, sender = context.Pipe(duplex=False)
        allowed = min(MOST_SECONDS, 1 + 1.5 * max(best))
        arguments = (engine, peer, network, workloads, allowed, sender)
        child = context.Process(target=_time_engine, args=arguments)
        child.start()
        sender.close()
        try:
            marginals = receiver.recv()
            for at in range(len(workloads)):
                best[at] = min(best[at], receiver.recv())
        except EOFError:
            pass
        child.join()
    return best, marginals


def _time_engine(engine_name, peer, network, workloads, allowed_seconds, sender):
    def allow_more_time():
        limit = math.ceil(time.process_time() + allowed_seconds)
        resource.setrlimit(resource.RLIMIT_CPU, (limit, resource.RLIM_INFINITY))

    def answer(evidence):
        engine.setEvidence(_indexed(network, evidence))
        engine.makeInference()
        return [engine.posterior(variable) for variable in variables]

    def change_values(evidence):
        # This keeps the engine's junction tree, which setEvidence may build again.
        engine.updateEvidence(_indexed(network, evidence))
        engine.makeInference()
        return [engine.posterior(variable) for variable in variables]

    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    variables = [peer.idFromName(name) for name in network]
    try:
        allow_more_time()
        engine = getattr(pyagrum, engine_name)(peer)
        sender.send([table.toarray().copy() for table in answer(workloads[0][0])])
        for workload, ask in zip(workloads, (change_values, answer), strict=True):
            allow_more_time()
            cases = itertools.cycle(workload[1:])
            sender.send(seconds_per_call(lambda ask=ask, cases=cases: ask(next(cases)), 0.4))
    except Exception as error:
        if "bad_alloc" not in str(error):
            raise


def pyagrum_gibbs(network, evidence, truth):
    """Seconds and largest error of pyAgrum's Gibbs sampler, at its defaults but for a time cap."""
    peer = to_pyagrum(network)
    pyagrum.initRandom(1)
    start = time.process_time()
    sampler = pyagrum.GibbsSampling(peer)
    sampler.setMaxTime(GIBBS_SECONDS)
    sampler.setEvidence(_indexed(network, evidence))
    sampler.makeInference()
    found = {name: sampler.posterior(name).toarray() for name in network if name not in evidence}
    seconds = time.process_time() - start
    return seconds, max(
        np.abs(row - truth.probabilities(name)).max() for name, row in found.items()
    )


def _indexed(network, evidence):
    return {name: network[name].states.index(state) for name, state in evidence.items()}
