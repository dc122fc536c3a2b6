"""What drives a model's predictions: contributions, interactions, rules and ranges."""
