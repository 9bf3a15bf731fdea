"""The process beside a private upstream, which takes calls from the gate and makes them."""
