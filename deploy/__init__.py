"""What is generated for operators. `make manifests` writes it."""
