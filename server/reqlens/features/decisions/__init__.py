"""What a person can decide, and the only way to the ledger."""
