"""Compare, search and practise: no transcript, no trained model. Knows no DVC or MLflow."""
