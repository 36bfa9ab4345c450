"""Games written as kernels, which Numba compiles."""
