"""The judges of test cases, one module for each kind. tests/run calls them."""
