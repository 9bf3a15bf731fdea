"""Reading many proposals at once: search, counts, backtests and progress towards autonomy."""
