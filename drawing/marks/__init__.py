"""Arrows and other marks of movement."""
