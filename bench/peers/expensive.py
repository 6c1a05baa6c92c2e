"""Runs of a peer on our problems. Each line of input is [method, name, options, budget, seed].

Prints, for each run, its CPU seconds and the values of each evaluation, or null for an infeasible one."""
import json
import os
import subprocess
import sys
import time
import warnings

import numpy

warnings.simplefilter("ignore")


class Spent(BaseException):
    """The budget is used up. No peer catches this."""


class Problem:
    def __init__(self, name, options, budget):
        script = os.path.join(os.path.dirname(__file__), "serve-json.js")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.server = subprocess.Popen(["node", script, name, json.dumps(options)], **pipes)
        self.shape = json.loads(self.server.stdout.readline())
        self.variables = self.shape["variables"]
        self.budget = budget
        self.history = []
        self.began = 0

    def evaluate(self, x):
        self.began = self.began or time.process_time()
        print(json.dumps(x), file=self.server.stdin, flush=True)
        values, limits = json.loads(self.server.stdout.readline())
        self.history.append(values if all(limit <= 0 for limit in limits) else None)
        if len(self.history) == self.budget:
            raise Spent
        return values, limits

    def in_unit_cube(self, point):
        shares = zip(self.variables, numpy.clip(point, 0, 1))
        return self.evaluate([v["lower"] + share * (v["upper"] - v["lower"]) for v, share in shares])[0][0]


def local_search(method, problem, seed):
    """Starts near the centre with steps of a fifth of the range, and restarts when it has converged."""
    import cma
    import scipy.optimize

    generator = numpy.random.default_rng(seed)
    for restart in range(problem.budget):
        margin = 0 if restart and method == "cobyqa" else 0.4
        start = generator.uniform(margin, 1 - margin, len(problem.variables))
        settings = {"bounds": [0, 1], "seed": seed + 1000 * restart, "verbose": -9}
        if method == "cobyqa":
            radii = {"initial_tr_radius": 0.2, "final_tr_radius": 1e-8, "maxfev": 2 * problem.budget}
            bounds = [(0, 1)] * len(start)
            scipy.optimize.minimize(problem.in_unit_cube, start, method=method, bounds=bounds, options=radii)
        else:
            {"cma-es": cma.fmin2, "lq-cma-es": cma.fmin_lq_surr2}[method](problem.in_unit_cube, start, 0.2, settings)


def sample(method, problem, seed):
    import optuna

    optuna.logging.disable_default_handler()
    kind = {"optuna-gp": "GPSampler", "optuna-tpe": "TPESampler", "optuna-nsga2": "NSGAIISampler"}[method]
    limits_of = (lambda trial: trial.user_attrs["limits"]) if problem.shape["limits"] else None
    sampler = getattr(optuna.samplers, kind)(seed=seed, constraints_func=limits_of)

    def objective(trial):
        variables = enumerate(problem.variables)
        x = [trial.suggest_float(str(j), v["lower"], v["upper"], step=v.get("step")) for j, v in variables]
        values, limits = problem.evaluate(x)
        trial.set_user_attr("limits", limits)
        return values

    optuna.create_study(sampler=sampler, directions=["minimize"] * problem.shape["objectives"]).optimize(objective)


def run(method, name, options, budget, seed):
    problem = Problem(name, options, budget)
    try:
        (sample if method.startswith("optuna") else local_search)(method, problem, seed)
    except Spent:
        seconds = time.process_time() - problem.began
    problem.server.communicate()
    return {"seconds": seconds, "history": problem.history}


print(json.dumps([run(*json.loads(line)) for line in sys.stdin]))
