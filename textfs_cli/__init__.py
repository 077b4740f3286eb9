"""Keywords, feature selection, classification and clustering for a folder of papers."""

__version__ = "0.2.0.dev0"
