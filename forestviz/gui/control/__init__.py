"""What the user can ask for, and the work that it sets off. Nothing else updates the store."""
