"""Prints the errors of one of SciPy's methods on bench/awkward-problems.js: scipy_local.py METHOD SIZE BUDGET

The method starts near the middle, as `auto` does, and goes on from its answer while the budget lasts.
"""
import json
import sys

import numpy as np
from scipy.optimize import minimize

method, size, budget = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
random = np.random.default_rng(1)
count = np.arange(1, size + 1)
shift = 8 * (count * 0.6180339887 % 1) - 4
weights = 100 ** (count * 0.7548776662 % 1)
third = (count - 1) % 3 == 0
bounded = np.where(third, 5 * np.sign(shift), shift)
slopes = np.where(third, -10 * np.sign(shift), 0)


class Spent(Exception):
    pass


def problems(linked):
    def place(x, centre=shift):
        y = x - centre
        if not linked:
            return y
        z = y.copy()
        z[:-1] += 0.6 * y[1:]
        z[:-37] += 0.3 * y[37:]
        return z

    bowl = lambda x, centre=shift: weights @ place(x, centre) ** 2
    kinks = lambda x: weights @ np.abs(place(x))
    plateaus = lambda x: weights @ np.floor(4 * place(x) + 0.5) ** 2
    pressed = lambda x: bowl(x, bounded) + slopes @ (x - bounded)
    return [
        (kinks, kinks),
        (plateaus, plateaus),
        (bowl, lambda x: bowl(x) * (1 + 0.01 * random.normal())),
        (bowl, lambda x: float(f"{1 + bowl(x):.6g}")),
        (pressed, pressed),
        (bowl, lambda x: bowl(x) ** 0.25),
    ]


def solve(error, objective):
    best, where, spent = np.inf, None, 0

    def counted(x):
        nonlocal best, where, spent
        value = objective(x)
        spent += 1
        if value < best:
            best, where = value, x.copy()
        if spent == budget:
            raise Spent
        return value

    x = random.uniform(-0.5, 0.5, size)
    limits = {"maxfev": budget, "ftol": 1e-15} if method == "Powell" else {"maxfun": budget, "ftol": 1e-15, "gtol": 0}
    try:
        while True:
            before = best
            x = minimize(counted, x, method=method, bounds=[(-5, 5)] * size, options=limits).x
            if best == before:
                break
    except Spent:
        pass
    return error(where)


print(json.dumps([solve(*problem) for linked in (False, True) for problem in problems(linked)]))
