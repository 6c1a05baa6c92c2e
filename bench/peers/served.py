"""What pymoo_fronts.py and pygmo_fronts.py share. Both take CASE BUDGET RUNS, and print
{method: [the feasible values of each run's last population]}."""
import json
import os
import subprocess
import sys

import numpy

SIZE = 100
case, budget, runs = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
script = os.path.join(os.path.dirname(__file__), "serve-problem.js")
server = subprocess.Popen(["node", script, case], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
shape = json.loads(server.stdout.readline())
lower, upper = numpy.array(shape["space"], float).T
objectives, constraints = shape["objectives"], shape["constraints"]


def ask(count, numbers, answers):
    server.stdin.write(numpy.float64(count).tobytes() + numbers.tobytes())
    server.stdin.flush()
    return numpy.frombuffer(server.stdout.read(8 * answers)).copy()


def evaluate(points):
    count = points.size // lower.size
    return ask(count, points, count * (objectives + constraints))


def report(methods):
    print(json.dumps({name: [run(seed).tolist() for seed in range(1, runs + 1)] for name, run in methods.items()}))
    server.stdin.close()
