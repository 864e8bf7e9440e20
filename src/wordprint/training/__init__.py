"""All that makes a model: fitting, tuning, calibrating and scoring. Knows no DVC or MLflow."""
