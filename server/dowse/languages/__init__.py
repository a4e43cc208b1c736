"""What Dowse knows of each language: its files, grammar, queries and scoping."""
