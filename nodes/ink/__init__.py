"""The ink route, and the stages that the other routes share with it."""

NODES: list[type] = []
