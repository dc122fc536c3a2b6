"""Write a model for another engine. `lowering` makes one program of it, and each of `writers` prints that."""
