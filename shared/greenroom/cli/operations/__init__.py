"""What an operator does to a whole workspace or stack. No function runs these."""
