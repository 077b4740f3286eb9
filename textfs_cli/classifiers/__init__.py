"""The classifiers, and the terms that explain their answers."""
