"""From a model and the form of its columns to expressions that need only arithmetic and trees."""
