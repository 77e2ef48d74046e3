"""The two papers: their benchmarks and experiments, and the comparison with published values."""
