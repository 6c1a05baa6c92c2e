"""pygmo's methods on one of our problems, with their defaults. See served.py."""
import pygmo
from served import SIZE, budget, constraints, evaluate, lower, objectives, report, upper


class Served:
    def fitness(self, x):
        return evaluate(x)

    batch_fitness = fitness

    def get_bounds(self):
        return lower, upper

    def get_nobj(self):
        return objectives


def run(method, seed):
    if hasattr(method, "set_bfe"):
        method.set_bfe(pygmo.bfe(pygmo.member_bfe()))
    return pygmo.algorithm(method).evolve(pygmo.population(Served(), SIZE, seed=1000 + seed)).get_f()


generations = budget // SIZE - 1
weights = "grid" if objectives == 2 else "low discrepancy"
# Neither takes constraints.
report({} if constraints else {
    "nsga2": lambda seed: run(pygmo.nsga2(generations, seed=seed), seed),
    "moead": lambda seed: run(pygmo.moead(generations, weights, seed=seed), seed),
})
