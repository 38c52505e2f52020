"""Where work is done: the kernels' threads, child processes and a cluster."""
