"""The steps of project.yml. They are run as `python -m spacy_cgcn.workflow`, not imported."""
