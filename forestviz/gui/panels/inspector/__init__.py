"""The inspector, which explains whatever is selected."""
