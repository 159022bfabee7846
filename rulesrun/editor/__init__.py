"""What helps in writing rules: formatting files, and the language server."""
