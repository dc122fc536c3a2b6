"""The errors and notes of the layers that read tables and learn. Each is a function of plain values."""
