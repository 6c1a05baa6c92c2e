"""Prints a peer's own CPU microseconds for one evaluation, as a JSON list with one for each size.

    overhead.py LIBRARY METHOD VARIABLES...

The problems are those of overhead-of.js: Rosenbrock's function, and DTLZ2 with three objectives.
"""
import json
import sys
import time
import warnings

import numpy as np

warnings.simplefilter("ignore")
ROUNDS = 3
SEVERAL_OBJECTIVES = ("nsga2", "nsga3", "sms-emoa", "moead")


class Metered:
    """A function that keeps count of its points and its seconds, so that they can be taken off."""

    def __init__(self, function):
        self.function, self.points, self.seconds = function, 0, 0

    def __call__(self, x):
        began = time.perf_counter()
        values = self.function(x)
        self.seconds += time.perf_counter() - began
        self.points += len(x) if x.ndim == 2 else 1
        return values

    def own_seconds(self, work):
        # The objective is timed by the wall clock, which is quick to read, and so as a share.
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        share = 1 - self.seconds / (time.perf_counter() - wall)
        return share * (time.process_time() - cpu) / self.points


def rosenbrock(x):
    return (100 * (x[..., 1:] - x[..., :-1] ** 2) ** 2 + (1 - x[..., :-1]) ** 2).sum(axis=-1)


def time_pygmo(method, variables):
    import pygmo

    def seconds(algorithm, problem, size):
        population = pygmo.population(problem, size, seed=1)
        began = time.process_time()
        population = pygmo.algorithm(algorithm).evolve(population)
        return (time.process_time() - began) / (population.problem.get_fevals() - size)

    if method == "cmaes" and variables > 300:
        return None  # It decomposes the whole matrix in every generation.
    generations = min(250, 20_000 // variables)
    algorithm, size = {
        "pso": (pygmo.pso(generations), 100),
        # Variant 7 is rand/1/bin, as ours is. Tolerances of zero keep a run from ending early.
        "de": (pygmo.de(generations, F=0.5, variant=7, ftol=0, xtol=0), 100),
        "sade": (pygmo.sade(generations, variant=7, ftol=0, xtol=0), 100),
        "gaco": (pygmo.gaco(generations, ker=50), 100),
        "cmaes": (pygmo.cmaes(generations // 2, ftol=0, xtol=0), 4 + int(3 * np.log(variables))),
        "nsga2": (pygmo.nsga2(generations), 100),
        "moead": (pygmo.moead(generations), 91),
    }[method]
    if method in SEVERAL_OBJECTIVES:
        problem = pygmo.dtlz(2, variables, 3)
        single = pygmo.decompose(problem, [0.5, 0.25, 0.25], [0, 0, 0])
    else:
        problem = single = pygmo.rosenbrock(variables)
    # A compass search does next to nothing but call the C++ objective, so its time is taken off.
    # That errs in pygmo's favour.
    calls = pygmo.compass_search(max_fevals=5000, stop_range=1e-300)
    return seconds(algorithm, problem, size) - seconds(calls, single, 1)


def time_pymoo(method, variables):
    from pymoo.algorithms.moo import moead, nsga2, nsga3, sms
    from pymoo.algorithms.soo.nonconvex import de, pso, random_search
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem
    from pymoo.util.ref_dirs import get_reference_directions

    directions = get_reference_directions("das-dennis", 3, n_partitions=12)
    algorithm = {
        "pso": lambda: pso.PSO(100, adaptive=False),
        "de": lambda: de.DE(100, variant="DE/rand/1/bin", CR=0.9),
        "random": random_search.RandomSearch,
        "nsga2": lambda: nsga2.NSGA2(100),
        "nsga3": lambda: nsga3.NSGA3(directions, 100),
        "sms-emoa": lambda: sms.SMSEMOA(100),
        "moead": lambda: moead.MOEAD(directions),
    }[method]()
    if method in SEVERAL_OBJECTIVES:
        f = Metered(get_problem("dtlz2", n_var=variables).evaluate)
        problem = Problem(variables, 3, xl=0, xu=1)
    else:
        f = Metered(rosenbrock)
        problem = Problem(variables, 1, xl=-5, xu=10)
    problem._evaluate = lambda x, out, *_, **__: out.update(F=f(x))
    budget = 400 if method in ("moead", "sms-emoa") else min(2000, 500_000 // variables)
    return f.own_seconds(lambda: minimize(problem, algorithm, ("n_eval", budget), seed=1))


def time_scipy(method, variables):
    from scipy.optimize import differential_evolution, minimize

    f = Metered(rosenbrock)
    bounds = [(-5, 10)] * variables
    points = np.random.default_rng(1).uniform(-5, 10, (100, variables))
    if method == "de":
        options = dict(strategy="rand1bin", init=points, maxiter=20, tol=0, polish=False, vectorized=True)
        return f.own_seconds(lambda: differential_evolution(lambda x: f(x.T), bounds, **options))
    options = {"maxfun" if method == "L-BFGS-B" else "maxfev": 2000}
    return f.own_seconds(lambda: minimize(f, points[0], method=method, bounds=bounds, options=options))


def time_cma(method, variables):
    import cma

    f = Metered(rosenbrock)
    # It is given no bounds, which would slow it.
    options = {"verbose": -9, "seed": 1, "CMA_diagonal": method == "diagonal"}
    strategy = cma.CMAEvolutionStrategy(np.zeros(variables), 3, options)

    def work():
        while f.points < 1000:
            points = strategy.ask()
            strategy.tell(points, list(f(np.array(points))))

    return f.own_seconds(work)


library, method, *sizes = sys.argv[1:]
measure = {"pygmo": time_pygmo, "pymoo": time_pymoo, "scipy": time_scipy, "cma": time_cma}[library]
rounds = [[measure(method, int(size)) for _ in range(ROUNDS)] for size in sizes]
print(json.dumps([times[0] and 1e6 * sorted(times)[ROUNDS // 2] for times in rounds]))
