"""Only `urllib.parse`."""
