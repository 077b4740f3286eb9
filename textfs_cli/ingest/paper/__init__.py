"""Dividing a paper's text into its parts."""
