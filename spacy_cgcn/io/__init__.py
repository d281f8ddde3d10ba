"""Every way in and out: walking, decoding, tables, JSON, archives, safe output and progress."""
