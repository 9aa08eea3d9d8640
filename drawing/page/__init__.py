"""The finished page: panels, insets, caption and record."""
