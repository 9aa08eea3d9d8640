"""Developer tools. They are not installed with the pack."""
