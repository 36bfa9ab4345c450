import sys

if not sys.flags.safe_path:  # the working folder goes last, where a random.py hides nothing
    sys.path.append(sys.path.pop(0))

from sim.cli import main

main()
