"""Groups of rows on which a model does worst."""
