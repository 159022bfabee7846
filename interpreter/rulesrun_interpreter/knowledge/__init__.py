"""What each seat sees, is told and remembers, and deals that agree with it."""
