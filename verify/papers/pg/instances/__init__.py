"""What serves only the tests: generators, edges, and the values of the symbols on an instance."""
