import numpy as np

K = {
    "passes": 3,
    "part": 4,
    "clip": 0.2,
    "worth": 0.5,
    "input": 0.2,
    "move": 1.0,
    "least": 0.25,
    "noise": 0.01,
    "decay": 0.0,
    "eps": 1e-4,
    "lam": 0.6,
    "gfloor": 0.02,
    "rate": 2e-3,
    "cur": 0.15,
    "cur_end": 0.03,
    "batch": 1024,
    "steps": 100,
    "mostly": 0.6,
}


def KNOBS():
    names = "passes part clip worth input move least noise decay eps".split()
    return np.array([K[n] for n in names], float)
