"""Lets the stock loader open the small checkpoint. It adds no node."""

from signsketch.tools.random_models import register

register()
NODE_CLASS_MAPPINGS = {}
