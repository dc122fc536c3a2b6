"""The prediction over two columns, with the rows drawn on it."""
