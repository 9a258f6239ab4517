"""What git knows: commits, and the methods that they changed."""
