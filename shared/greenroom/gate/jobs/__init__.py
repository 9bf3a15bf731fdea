"""Work for after a commit: its timers, its last checks, its claim and its ending."""
