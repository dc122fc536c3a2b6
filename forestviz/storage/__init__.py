"""What is written to disk: projects, and exports for other programs."""
