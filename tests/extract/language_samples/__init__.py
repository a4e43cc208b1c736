"""The usual forms of each language, marked for `outlines.check`, a family to a module."""

from extract.language_samples import c, compiled, functional, jvm, prose, schemas, scripting, web

_FAMILIES = (c, compiled, functional, jvm, prose, schemas, scripting, web)
SAMPLES = {path: text for family in _FAMILIES for path, text in family.SAMPLES.items()}
