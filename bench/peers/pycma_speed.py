"""Prints pycma's evaluations to an error of 1e-8, and its own CPU microseconds for each.

    pycma_speed.py FUNCTION VARIABLES RUNS
"""
import json
import statistics
import sys
import time
import warnings

import numpy as np

warnings.simplefilter("ignore")
import cma
from cma import bbobbenchmarks

function, variables, runs = map(int, sys.argv[1:])
counts, own = [], 0
for seed in range(1, runs + 1):
    f, optimum = bbobbenchmarks.instantiate(function, iinstance=seed)
    start = np.random.default_rng(seed).uniform(-4, 4, variables)
    strategy = cma.CMAEvolutionStrategy(start, 2, {"verbose": -9, "seed": seed})
    error = np.inf
    while error > 1e-8 and strategy.countevals < 10_000 * variables:
        began = time.process_time()
        points = strategy.ask()
        own += time.process_time() - began
        values = f(np.array(points))
        began = time.process_time()
        strategy.tell(points, list(values))
        own += time.process_time() - began
        error = values.min() - optimum
    counts.append(strategy.countevals)
print(json.dumps({"evaluations": statistics.median(counts), "microseconds": 1e6 * own / sum(counts)}))
