"""From code to short texts, and from those to vectors."""
