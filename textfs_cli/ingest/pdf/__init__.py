"""PDF: glyphs to runs, lines, columns and paragraphs."""
