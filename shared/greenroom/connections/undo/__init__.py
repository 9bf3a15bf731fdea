"""Taking a write back: whether it can be, by which call, and whose later work that would touch."""
