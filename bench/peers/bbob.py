"""Runs a peer on BBOB, with restarts, and prints a line of JSON for each run.

    bbob.py PEER VARIABLES INSTANCE EVALUATIONS_PER_VARIABLE

A line holds the error after each of MARKS evaluations a variable.
"""
import json
import sys
import warnings

import numpy as np

warnings.simplefilter("ignore")
import cma
from cma import bbobbenchmarks

MARKS = [1000, 10000]


class Finished(Exception):
    pass


class Counted:
    """A function of many points at once, which ends the run at the budget or the last target."""

    def __init__(self, function, instance, budget):
        self.f, self.optimum = bbobbenchmarks.instantiate(function, iinstance=instance)
        self.errors = np.full(budget, np.inf)
        self.spent = 0

    def __call__(self, points):
        points = np.array(points, ndmin=2)
        values = np.atleast_1d(self.f(points if len(points) > 1 else points[0]))
        counted = values[: len(self.errors) - self.spent] - self.optimum
        self.errors[self.spent : self.spent + len(counted)] = counted
        self.spent += len(counted)
        if self.spent == len(self.errors) or counted.min() <= 1e-8:
            raise Finished
        return values


def pycma(f, n, random, restart):
    """IPOP, as cma.fmin2 does it, and unbounded, as is usual on BBOB."""
    size = (4 + int(3 * np.log(n))) * 2**restart
    options = {"popsize": size, "verbose": -9, "seed": int(random.integers(1, 2**31))}
    strategy = cma.CMAEvolutionStrategy(random.uniform(-4, 4, n), 2, options)
    while not strategy.stop():
        points = strategy.ask()
        strategy.tell(points, list(f(points)))


def scipy_de(f, n, random, _):
    from scipy.optimize import differential_evolution

    options = {"tol": 0, "atol": 1e-11, "maxiter": 10**6, "polish": False, "updating": "deferred"}
    differential_evolution(lambda x: f(x.T), [(-5, 5)] * n, vectorized=True, rng=random, **options)


def scipy_lbfgsb(f, n, random, _):
    from scipy.optimize import minimize

    def with_gradient(x):  # scipy's own forward differences, in one call
        values = f(np.vstack([x, x + 1e-8 * np.eye(n)]))
        return values[0], (values[1:] - values[0]) / 1e-8

    options = {"ftol": 1e-15, "gtol": 1e-10, "maxiter": 10**6}
    start = random.uniform(-4, 4, n)
    minimize(with_gradient, start, jac=True, method="L-BFGS-B", bounds=[(-5, 5)] * n, options=options)


def pygmo_sade(f, n, random, _):
    import pygmo

    class Problem:
        def fitness(self, x):
            return f(x)

        def get_bounds(self):
            return [-5] * n, [5] * n

    seed = int(random.integers(2**31))
    method = pygmo.algorithm(pygmo.sade(gen=10**6, ftol=1e-11, xtol=1e-11, seed=seed))
    method.evolve(pygmo.population(Problem(), max(20, 2 * n), seed=seed))


PEERS = {"pycma": pycma, "scipy-de": scipy_de, "scipy-l-bfgs-b": scipy_lbfgsb, "pygmo-sade": pygmo_sade}

peer, (variables, instance, each) = sys.argv[1], map(int, sys.argv[2:])
for function in range(1, 25):
    f = Counted(function, instance, each * variables)
    random = np.random.default_rng([function, variables, instance])
    try:
        for restart in range(10**9):
            PEERS[peer](f, variables, random, restart)
    except Finished:
        errors = {mark: float(f"{f.errors[: mark * variables].min():.3g}") for mark in MARKS if mark <= each}
        run = {"peer": peer, "variables": variables, "function": function, "instance": instance}
        print(json.dumps({**run, "errors": errors}), flush=True)
