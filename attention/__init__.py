"""Self-attention with queries, keys and values taken from other pictures. Imports only torch."""
