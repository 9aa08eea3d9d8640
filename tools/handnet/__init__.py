"""Makes signing/hand/network.npz from synthetic hands."""
