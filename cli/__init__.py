"""The `signsketch` command."""
