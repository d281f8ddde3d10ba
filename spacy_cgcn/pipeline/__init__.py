"""The spaCy side: the component, the tokenizer and training helpers."""
