"""What the evidence comes to, in a few plain sentences."""
