"""From inputs to snapshots, through one memo for all that is derived."""
