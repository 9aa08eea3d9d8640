"""Training PENet. Generation imports nothing from here."""
