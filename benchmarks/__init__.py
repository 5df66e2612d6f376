"""Benchmarks. docs/measurements.md has their commands and current figures."""
