"""What a connected write would change: the read, the prediction and the card."""
