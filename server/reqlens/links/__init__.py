"""The ledger, and the state of each link that a person confirmed."""
