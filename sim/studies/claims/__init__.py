"""Putting a designer's claims to the test."""
