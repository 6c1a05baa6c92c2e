"""pymoo's methods on one of our problems, with their defaults. See served.py."""
import math

import numpy
from pymoo.algorithms.moo import nsga2, nsga3, sms
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from pymoo.util.ref_dirs import get_reference_directions
from served import SIZE, ask, budget, constraints, evaluate, lower, objectives, report, upper


class Served(Problem):
    def _evaluate(self, points, out, *_, **__):
        answers = evaluate(points).reshape(len(points), -1)
        out["F"] = answers[:, :objectives]
        if constraints:
            out["G"] = answers[:, objectives:]


class ServedContributions:
    """Our exact routine in place of pymoo's, with which one run in three objectives takes minutes."""

    def __init__(self, reference):
        self.reference = reference

    def add(self, points):
        self.points = points
        return self

    def delete(self, index):
        self.points = numpy.delete(self.points, index, axis=0)

    @property
    def hvc(self):
        return ask(-len(self.points), numpy.vstack([self.reference, self.points]), len(self.points))


def lattice(room, scaling):
    parts = max(p for p in range(1, SIZE) if math.comb(p + objectives - 1, p) <= room)
    return parts, get_reference_directions("das-dennis", objectives, n_partitions=parts, scaling=scaling)


def directions():
    """The finest lattice that fits in the population, and a second inside it if it has no inner point."""
    parts, outer = lattice(SIZE, 1.0)
    return outer if parts >= objectives else numpy.vstack([outer, lattice(SIZE - len(outer), 0.5)[1]])


def run(method, seed):
    problem = Served(n_var=lower.size, n_obj=objectives, n_ieq_constr=constraints, xl=lower, xu=upper)
    last = minimize(problem, method, ("n_eval", budget), seed=seed).pop
    return last.get("F")[last.get("CV").ravel() <= 0]


sms.ExactHypervolume = ServedContributions
methods = {"nsga2": lambda seed: run(nsga2.NSGA2(SIZE), seed)}
if objectives <= 3:
    methods["sms-emoa"] = lambda seed: run(sms.SMSEMOA(pop_size=SIZE), seed)
if objectives >= 3:
    methods["nsga3"] = lambda seed: run(nsga3.NSGA3(directions(), SIZE), seed)
report(methods)
