"""Trunk, neckline and arms."""
