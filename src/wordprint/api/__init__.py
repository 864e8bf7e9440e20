"""What the commands do, composed from the layers before: the Python API. Nothing here prints."""
