"""Times scikit-learn's Gaussian process on the JSON data from stdin, in seconds of CPU."""
import json
import sys
import time
import warnings

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern

warnings.simplefilter("ignore")
data = {name: np.array(rows) for name, rows in json.load(sys.stdin).items()}
size = data["points"].shape[1]


def fitted(count):
    kernel = ConstantKernel(1, (1e-5, 1e9)) * Matern(np.full(size, (size / 6) ** 0.5), (0.01, 100), nu=2.5)
    model = GaussianProcessRegressor(kernel, alpha=1e-8, normalize_y=True)
    return model.fit(data["points"][:count], data["values"][:count])


fitted(20)
began = time.process_time()
model = fitted(None)
between = time.process_time()
mean, _ = model.predict(data["queries"], return_std=True)
print(json.dumps({"fit": between - began, "predict": time.process_time() - between, "mean": mean.tolist()}))
