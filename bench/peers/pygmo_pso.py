"""Prints the microseconds that pygmo's PSO itself takes for one evaluation: pygmo_pso.py VARIABLES"""
import statistics
import sys
import time

import pygmo

SIZE, GENERATIONS = 100, 100
problem = pygmo.problem(pygmo.rosenbrock(int(sys.argv[1])))


def seconds(algorithm, seed):
    population = pygmo.population(problem, SIZE, seed=seed)
    began = time.perf_counter()
    population = pygmo.algorithm(algorithm).evolve(population)
    return (time.perf_counter() - began) / (population.problem.get_fevals() - SIZE)


# A compass search does next to nothing but call the C++ objective, so its time is taken off.
# That errs in pygmo's favour.
calls = pygmo.compass_search(max_fevals=SIZE * GENERATIONS, stop_range=1e-300)
print(1e6 * statistics.median(seconds(pygmo.pso(GENERATIONS, seed=s), s) - seconds(calls, s) for s in range(5)))
