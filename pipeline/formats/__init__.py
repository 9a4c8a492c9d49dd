"""One module a file format: text or bytes to plain data, and back."""
