"""Measures the tile compiler beside its peers; docs/performance.md describes the method.

Modules that need Triton or PyTorch are imported where they are used, so that a machine that
lacks one still runs the other parts.
"""
