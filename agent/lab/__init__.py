"""Experiments: data sets, baselines, scoring and training."""
