"""The split debugger: the candidates at a node, and one of them to try out."""
