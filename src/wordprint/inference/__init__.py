"""A trained model and its file format: all that is needed to run one, and nothing to fit one."""
