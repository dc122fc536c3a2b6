"""The audit of another library's tree, in that library's score and under its limits."""
