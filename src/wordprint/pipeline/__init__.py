"""The DVC stages: read params.yaml, call the layers below, write files."""
