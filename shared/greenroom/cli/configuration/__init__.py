"""A workspace as a file: describing it, comparing it, and making it so."""
