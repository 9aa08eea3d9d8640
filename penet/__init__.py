"""PENet (Lakhal and Bowden, 2024): the same signing, performed by a different signer."""
