"""The languages of the Java virtual machine."""

from dowse.languages.groovy_skeleton import skeleton
from dowse.languages.records import ALL_MEMBERS, Dialect, Language

_JVM_DIALECT = Dialect(
    "jvm", implicit_self=True, overriding=ALL_MEMBERS, extensions=True, open_types=True, overloads=True
)
# Outside a class, Kotlin's grammar may read annotations and what follows as one expression. So each line of them is
# made an expression that ends there, `!Profile("live")`, whose names are still uses.
_ANNOTATION = rb'[\w.]++(?:\((?:"(?:\\.|[^"\\\n])*+"|[^()"]|\((?:[^()]|\([^()]{0,400}\)){0,2000}+\)){0,4000}+\))?+'
_KOTLIN_ANNOTATIONS = (
    (rb"(?m)^(?:@%b +){0,8}(@)%b(?=[ \t]*(?://.*)?$)" % (_ANNOTATION, _ANNOTATION), b"!", b""),
    # On the line of the declaration there is no room for that.
    (rb"(?m)^@%b +((?:@%b +){1,8})(?=[a-z])" % (_ANNOTATION, _ANNOTATION), b"", b""),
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
    Language(
        "kotlin",
        ".kt .kts",
        depth=14,
        stand_ins=_KOTLIN_ANNOTATIONS,
        calls="kotlin",
        dialect=_JVM_DIALECT._replace(closed_namespaces=True),
    ),
    Language("groovy", ".groovy .gvy .gradle .jenkinsfile jenkinsfile", rewrite=skeleton),
    Language("scala", ".scala .sc .sbt", depth=14, calls="scala", dialect=_JVM_DIALECT._replace(twin_types=True)),
)
