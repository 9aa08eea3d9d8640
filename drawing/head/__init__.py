"""Face, hair and what is worn on them."""
