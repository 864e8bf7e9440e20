"""Decode, resample, find the spoken part, augment. Knows nothing of words or models."""
