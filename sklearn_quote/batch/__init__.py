"""Running large jobs: batches, worker processes, Dask and resuming."""
