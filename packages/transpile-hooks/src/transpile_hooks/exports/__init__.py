"""What JavaScript sees of the entry module: conversions and declarations, from its annotations."""
