"""Opening, saving, recovering and exporting, as the window offers them."""
