"""Reading a sweep, planning its variants, playing them, and the run's folder."""
