"""Trials a second that Optuna's random sampler records in SQLite, from some processes at once.

optuna_storage.py FILE TRIALS PROCESSES
"""
import json
import multiprocessing
import sys
import time

import optuna

optuna.logging.set_verbosity(optuna.logging.ERROR)


def work(storage, trials):
    study = optuna.load_study(study_name="bench", storage=storage, sampler=optuna.samplers.RandomSampler())
    began = time.time()
    study.optimize(lambda trial: sum(trial.suggest_float(f"x{j}", 0, 1) for j in range(5)), n_trials=trials)
    return began, time.time()


if __name__ == "__main__":
    url, total, processes = f"sqlite:///{sys.argv[1]}", int(sys.argv[2]), int(sys.argv[3])
    optuna.create_study(study_name="bench", storage=url)
    with multiprocessing.get_context("spawn").Pool(processes) as pool:
        starts, ends = zip(*pool.starmap(work, [(url, total // processes)] * processes))
    print(json.dumps({"version": optuna.__version__, "perSecond": total / (max(ends) - min(starts))}))
