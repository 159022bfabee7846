"""Check values: names, fields, operators, queries and zones."""
