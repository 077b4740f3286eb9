"""Files to documents: one reader per format, then paper structure."""
