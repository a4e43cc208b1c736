"""The languages of the Java virtual machine."""

from dowse.languages.records import ALL_MEMBERS, Dialect, Language

_JVM_DIALECT = Dialect(
    "jvm", implicit_self=True, overriding=ALL_MEMBERS, extensions=True, open_types=True, overloads=True
)

LANGUAGES = (
    Language(
        "java",
        ".java",
        depth=14,
        calls="java",
        dialect=Dialect(
            "jvm",
            ("this",),
            implicit_self=True,
            shares_folder=True,
            overloads=True,
            variables_hide=False,
            fields_apart=True,
            locator="jvm",
        ),
    ),
    Language("kotlin", ".kt .kts", depth=14, calls="kotlin", dialect=_JVM_DIALECT._replace(closed_namespaces=True)),
    Language("scala", ".scala .sc .sbt", depth=14, calls="scala", dialect=_JVM_DIALECT._replace(twin_types=True)),
)
