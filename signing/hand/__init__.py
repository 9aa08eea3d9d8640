"""A three-dimensional hand, fitted to landmarks and to the pixels of a key frame."""
