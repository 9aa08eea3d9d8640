"""Corrections made by hand: versioned JSON text that names the clip it was made for."""
