"""What every layer shares: samples, the Table, parameters, and helpers for kernels."""
