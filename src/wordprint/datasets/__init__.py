"""Sources, layouts, the manifest, splits by speaker. Knows nothing of features."""
