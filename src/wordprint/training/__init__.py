"""Classifiers, the one Optuna driver, evaluation, the recogniser. Knows no DVC or MLflow."""
