"""What text the encoder sees, and running the encoder."""
