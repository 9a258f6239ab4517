"""The machinery that work runs on: the disk cache, workers, a cluster, the watcher."""
