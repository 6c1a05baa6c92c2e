"""Prints pycma's median evaluations to an error of 1e-8.

    pycma_evaluations.py FUNCTION VARIABLES RUNS
"""
import statistics
import sys
import warnings

import numpy as np

warnings.simplefilter("ignore")
import cma
from cma import bbobbenchmarks

function, variables, runs = map(int, sys.argv[1:])
counts = []
for seed in range(1, runs + 1):
    f, optimum = bbobbenchmarks.instantiate(function, iinstance=seed)
    start = np.random.default_rng(seed).uniform(-4, 4, variables)
    strategy = cma.CMAEvolutionStrategy(start, 2, {"verbose": -9, "seed": seed})
    error = np.inf
    while error > 1e-8 and strategy.countevals < 10_000 * variables:
        points = strategy.ask()
        values = f(np.array(points))
        strategy.tell(points, list(values))
        error = values.min() - optimum
    counts.append(strategy.countevals)
print(statistics.median(counts))
