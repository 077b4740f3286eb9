"""What each command does, files in and files out."""
