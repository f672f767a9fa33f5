"""Generates valid tile programs from seeds, and compares each target with the reference.

A program has exactly one right result: its programs do not race, no unspecified value reaches an
output, and its floats are exact in any order of evaluation (grain.py). See docs/testing.md.
"""
