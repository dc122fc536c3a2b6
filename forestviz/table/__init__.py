"""Tables: reading them, typing their columns and encoding them as numbers."""
