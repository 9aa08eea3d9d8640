"""The signer seen from three-quarters, built from key frames that were filmed from the front."""
