"""What drives the predictions."""
