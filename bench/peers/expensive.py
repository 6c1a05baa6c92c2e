"""One run of a peer on one of our problems: expensive.py METHOD NAME OPTIONS BUDGET SEED

Prints its CPU seconds, and the values of each evaluation, or null for an infeasible one."""
import json
import os
import subprocess
import sys
import time
import warnings

import numpy

warnings.simplefilter("ignore")
method, name, options, budget, seed = *sys.argv[1:4], int(sys.argv[4]), int(sys.argv[5])
script = os.path.join(os.path.dirname(__file__), "serve-json.js")
server = subprocess.Popen(["node", script, name, options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
shape = json.loads(server.stdout.readline())
variables = shape["variables"]
history = []
began = 0


def evaluate(x):
    global began
    began = began or time.process_time()
    print(json.dumps(x), file=server.stdin, flush=True)
    values, limits = json.loads(server.stdout.readline())
    history.append(values if all(limit <= 0 for limit in limits) else None)
    if len(history) == budget:
        print(json.dumps({"seconds": time.process_time() - began, "history": history}), flush=True)
        os._exit(0)
    return values, limits


def in_unit_cube(point):
    shares = numpy.clip(point, 0, 1)
    return evaluate([v["lower"] + share * (v["upper"] - v["lower"]) for v, share in zip(variables, shares)])[0][0]


def local_search():
    """Starts near the centre with steps of a fifth of the range, and restarts when it has converged."""
    import cma
    import scipy.optimize

    generator = numpy.random.default_rng(seed)
    for restart in range(budget):
        margin = 0 if restart and method == "cobyqa" else 0.4
        start = generator.uniform(margin, 1 - margin, len(variables))
        settings = {"bounds": [0, 1], "seed": seed + 1000 * restart, "verbose": -9}
        if method == "cobyqa":
            radii = {"initial_tr_radius": 0.2, "final_tr_radius": 1e-8, "maxfev": 2 * budget}
            scipy.optimize.minimize(in_unit_cube, start, method=method, bounds=[(0, 1)] * len(start), options=radii)
        else:
            {"cma-es": cma.fmin2, "lq-cma-es": cma.fmin_lq_surr2}[method](in_unit_cube, start, 0.2, settings)


def sample():
    import optuna

    optuna.logging.disable_default_handler()
    kind = {"optuna-gp": "GPSampler", "optuna-tpe": "TPESampler", "optuna-nsga2": "NSGAIISampler"}[method]
    limits_of = (lambda trial: trial.user_attrs["limits"]) if shape["limits"] else None
    sampler = getattr(optuna.samplers, kind)(seed=seed, constraints_func=limits_of)

    def objective(trial):
        x = [trial.suggest_float(str(j), v["lower"], v["upper"], step=v.get("step")) for j, v in enumerate(variables)]
        values, limits = evaluate(x)
        trial.set_user_attr("limits", limits)
        return values

    optuna.create_study(sampler=sampler, directions=["minimize"] * shape["objectives"]).optimize(objective)


sample() if method.startswith("optuna") else local_search()
