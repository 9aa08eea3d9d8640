"""A hand as ink, and its place among the limbs."""
