"""The search for a better model: which settings to try, how each is judged, and which one to keep."""
