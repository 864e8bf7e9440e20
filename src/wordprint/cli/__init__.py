"""The `wordprint` command: read arguments, call a workflow, print."""
