"""Daily caps and budgets, which stay exact across lanes."""
