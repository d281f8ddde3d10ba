"""The sports types, for `spacy.explain` and displaCy. spaCy knows the general ones already."""

_TYPES = {
    "SCOM": ("Sports competitions", "#ffd966"),
    "STeam": ("Sports teams and clubs", "#8fd3fe"),
    "SPER": ("People in sports news", "#c3b5fd"),
    "SLOC": ("Places and venues", "#ffb38a"),
    "SORG": ("Organisations other than teams and media", "#7aecec"),
    "SM": ("Media outlets", "#f9b4d9"),
    "SJN": ("Posts and playing positions", "#d9c7a7"),
    "SLevel": ("Stages and rounds of a competition", "#cfee8c"),
    "SN": ("Placings, medals and scores", "#ff9d9d"),
    "STime": ("Dates, times and seasons", "#a8e0c5"),
}

MEANINGS = {label: meaning for label, (meaning, _) in _TYPES.items()}
COLOURS = {label: colour for label, (_, colour) in _TYPES.items()}
