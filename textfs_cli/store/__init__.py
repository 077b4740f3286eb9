"""textfs's own file formats."""
