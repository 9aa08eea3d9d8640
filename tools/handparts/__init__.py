"""Training the network that divides a hand's picture into its parts."""
