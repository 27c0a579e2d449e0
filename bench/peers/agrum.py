"""pyAgrum's side of the tests and benchmarks: one job as JSON on standard input, one result on standard output."""
import json
import sys
import time

import pyagrum as gum


def posteriors(bif, queries):
    network = gum.loadBN(bif)
    return [gum.getPosterior(network, target=each["target"], evs=each["evidence"]).tolist() for each in queries]


def learn(bif, csv, queries):
    """Times the counting alone: the learner has read the file by then."""
    network = gum.loadBN(bif)
    times = []
    for _ in range(3):
        # A learner keeps its last counts, so each run gets a new one.
        learner = gum.BNLearner(csv, network)
        learner.useSmoothingPrior(1e-9)
        start = time.perf_counter()
        learned = learner.learnParameters(network.dag(), False)
        times.append(time.perf_counter() - start)
    answers = [gum.getPosterior(learned, target=each["target"], evs=each["evidence"]).tolist() for each in queries]
    return {"seconds": sorted(times)[1], "answers": answers}


def sample(lower, upper, evidence, seconds):
    """The bounds that Monte Carlo sampling reaches for every variable in a given time."""
    network = gum.CredalNet(lower, upper)
    network.intervalToCredal()
    names = network.current_bn().names()
    # pyAgrum 2.3.2 leaves some variables at [1, 0] unless it has a thread for each state.
    gum.setNumberOfThreads(sum(network.current_bn().variable(name).domainSize() for name in names))
    bounds = {}
    taken = 0
    # A run can stop early even with no tolerance, so runs are pooled until the time is spent.
    while taken < seconds:
        engine = gum.CNMonteCarloSampling(network)
        for name, state in evidence.items():
            engine.addEvidence(name, state)
        engine.setRepetitiveInd(False)
        engine.setMaxTime(seconds - taken)
        engine.setEpsilon(0)
        start = time.perf_counter()
        engine.makeInference()
        taken += time.perf_counter() - start
        for name in names:
            found = {"lower": engine.marginalMin(name).tolist(), "upper": engine.marginalMax(name).tolist()}
            known = bounds.get(name, found)
            bounds[name] = {
                "lower": list(map(min, known["lower"], found["lower"])),
                "upper": list(map(max, known["upper"], found["upper"])),
            }
    return {"seconds": taken, "bounds": bounds}


job = json.load(sys.stdin)
print(json.dumps({"posteriors": posteriors, "learn": learn, "sample": sample}[job.pop("task")](**job)))
