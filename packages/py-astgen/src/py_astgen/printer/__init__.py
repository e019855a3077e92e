"""Trees to text. One walk checks and prints; a second step wraps the long lines."""
