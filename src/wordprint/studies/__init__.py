"""The experiments, with their figures and their sections of the report. Knows no DVC or MLflow."""
