"""The SQL of users' measures. `parser.parse` reads it, and `values.evaluate` works it out.

Polars has an SQL reader too, but it answers what a person would call a mistake: `10 < turns < 20`
is always true there, and 0 / 0 is greater than 1.
"""
