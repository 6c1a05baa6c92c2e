"""Prints the CPU milliseconds of one call on the points that come as JSON on stdin.

    pygmo_indicators.py sorting | hypervolume
"""
import json
import sys
import time

import numpy
import pygmo

points = numpy.array(json.load(sys.stdin))
reference = [1.1] * points.shape[1]
work = {
    "sorting": lambda: pygmo.fast_non_dominated_sorting(points),
    "hypervolume": lambda: pygmo.hypervolume(points).compute(reference),
}[sys.argv[1]]

began, calls = time.process_time(), 0
while time.process_time() - began < 0.1:
    work()
    calls += 1
print(1000 * (time.process_time() - began) / calls)
