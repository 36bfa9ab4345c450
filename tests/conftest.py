"""What holds for the whole suite."""

import gc

gc.set_threshold(50_000, 20, 20)  # or it keeps going through all that Numba and Matplotlib hold
