import numpy as np

K = dict(
    passes=3,
    part=256,
    clip=0.2,
    worth=1.0,
    input=0.3,
    move=1.0,
    least=0.25,
    noise=0.05,
    decay=0.0,
    eps=1e-6,
    lam=0.8,
    gfloor=0.02,
    rate=3e-3,
    cur=0.05,
    cur_end=0.01,
    batch=1024,
)


def KNOBS():
    return np.array(
        [
            K[n]
            for n in [
                "passes",
                "part",
                "clip",
                "worth",
                "input",
                "move",
                "least",
                "noise",
                "decay",
                "eps",
            ]
        ],
        float,
    )
