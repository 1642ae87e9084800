"""Throw-away servers and sample topologies for the tests, the benchmark and the examples."""
