"""Keywords, feature selection, classification and clustering for a folder of papers."""

__version__ = "0.1.0"
