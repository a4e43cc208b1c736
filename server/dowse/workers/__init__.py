"""Worker processes, which run what is slow to import or may crash."""
