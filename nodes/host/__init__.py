"""Adapters between ComfyUI's types and services and the pack's own."""
