"""What the agent remembers, and the gate before it."""
