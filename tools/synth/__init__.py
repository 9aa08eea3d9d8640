"""Synthetic signers: clips with exact ground truth, made from anny's MakeHuman assets.

Model space is in decimetres: x toward the signer's left, y up, z toward the viewer.
"""
