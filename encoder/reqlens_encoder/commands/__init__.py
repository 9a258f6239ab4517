"""One module per verb of `reqlens-encoder`, each with `add_arguments` and `run`."""
