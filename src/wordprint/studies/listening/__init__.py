"""Score a detector on streams whose words are known."""
