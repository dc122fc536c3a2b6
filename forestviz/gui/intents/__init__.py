"""What the user can ask for, in layers that the controller joins."""
