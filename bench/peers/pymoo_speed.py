"""Prints the CPU milliseconds of a 25,000-evaluation NSGA-II run: pymoo_speed.py PROBLEM"""
import sys
import time

from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize
from pymoo.problems import get_problem

problem = get_problem(sys.argv[1], n_var=30 if sys.argv[1] == "zdt1" else 12)
began = time.process_time()
minimize(problem, NSGA2(100), ("n_eval", 25_000), seed=1)
print(1000 * (time.process_time() - began))
