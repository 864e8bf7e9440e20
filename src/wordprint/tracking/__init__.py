"""The store, logging and the registry. The only importer of `mlflow`, and a late one."""
