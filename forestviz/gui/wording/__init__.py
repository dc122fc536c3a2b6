"""Words and figures that several views share."""
