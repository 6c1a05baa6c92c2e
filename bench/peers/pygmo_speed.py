"""Prints CPU milliseconds: pygmo_speed.py zdt1 | dtlz2 for a 25,000-evaluation NSGA-II run, or
pygmo_speed.py sorting | hypervolume for one call on the points that come as JSON on stdin."""
import json
import sys
import time

import numpy
import pygmo

task = sys.argv[1]
if task in ("zdt1", "dtlz2"):
    problem = pygmo.zdt(1, 30) if task == "zdt1" else pygmo.dtlz(2, 12, 3)
    work = lambda: pygmo.algorithm(pygmo.nsga2(249, seed=1)).evolve(pygmo.population(problem, 100, seed=1))
else:
    points = numpy.array(json.load(sys.stdin))
    reference = [1.1] * points.shape[1]
    if task == "sorting":
        work = lambda: pygmo.fast_non_dominated_sorting(points)
    else:
        work = lambda: pygmo.hypervolume(points).compute(reference)

began, calls = time.process_time(), 0
while time.process_time() - began < 0.1:
    work()
    calls += 1
print(1000 * (time.process_time() - began) / calls)
