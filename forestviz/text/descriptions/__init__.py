"""The words for the values that `analysis` computes. Nothing here needs Qt."""
