"""The prediction over one or two columns."""
