"""From the results that articles state to results.csv, which has each once."""
