"""The games that come with rulesweep. Each imports only the public names of `sim.engine`."""
