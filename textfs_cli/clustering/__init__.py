"""The clustering methods, and their clusters' names and map."""
