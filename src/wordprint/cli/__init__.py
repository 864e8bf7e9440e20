"""The `wordprint` command: read arguments, call the API, print."""
