"""Languages that describe data and infrastructure."""

from dowse.languages.records import DASH_COMMENTS, HASH_COMMENTS, Dialect, Language

_HCL_COMMENTS = ("#", "//")
# Definitions are named as expressions name them: `var.zone` and `local.tags`.
_TERRAFORM_ADDRESSES = (
    (rb"(?m)^[ \t]*(variable)(?=[ \t]+[\"\w])", b"var", b""),
    (rb"(?m)^[ \t]*(locals)(?=[ \t]*\{)", b"local", b""),
    # A definition has one owner, so these two words become one: `data-aws_ami "ubuntu"`.
    *((rb'(?m)^[ \t]*(%b[ \t]+"?)(?=\w+"?[ \t]+["\w])' % it, b"", it + b"-") for it in (b"data", b"ephemeral")),
    (rb'(?m)^[ \t]*(?:data|ephemeral)-\w+(")', b"", b""),
)
_PROTO_STRING = rb""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_PROTO_OPTIONS = (rb"(\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])", b"", b"")
# The grammar misreads many options, so it is shown none. Comments and strings go first, but for those that it needs.
_PROTO_FORMS = (
    (
        rb"(?s)(?:\b(?:import|public|weak|option|syntax|edition)[ \t=]*+(?:%b))?"
        rb"((?<=['\"])|//[^\n]*|/\*.*?(?:\*/|\Z)|%b)" % (_PROTO_STRING, _PROTO_STRING),
        b"",
        b"",
    ),
    (rb"(?m)(?:^|(?<=[{};]))[ \t]*+((?:import[ \t]+)?(?:option|extensions|reserved)[\s(](?!\s*+=)[^;]*;?)", b"", b""),
    _PROTO_OPTIONS,
    _PROTO_OPTIONS,  # Lists in lists.
    # Nor does it know groups, a dot before a type, or a word before `message` and `enum`.
    (rb"\bgroup[ \t]+\w+[ \t]*(=[ \t]*\d+)\s*\{", b"", b""),
    (rb"\b((?:optional|required|repeated)[ \t]+group)(?=[ \t]+\w+\s*\{)", b"message", b""),
    (rb"\b(group[ \t]+\w+\s*\{[^{}]*+\})", b"", b""),  # One in a `oneof` would spoil its whole message.
    (rb"(?<=[\s(,<{;])(\.)(?=[A-Za-z_])", b"", b""),
    (rb"\b(export|local)(?=[ \t]+(?:message|enum)\s)", b"", b""),
)
# The grammar wants braces after `extend schema`, which the first lines of a federated schema leave out.
_SCHEMA_DIRECTIVES = (
    rb'(?m)^[ \t]*(extend\s+schema(?:\s*@\w+(?:\s*\((?:"[^"\n]*"|[^()"])*+\))?)++)(?!\s*\{)',
    b"",
    b"",
)
_TYPES = Dialect(self_names=(), super_names=())

LANGUAGES = (
    # `extract/sql.py` reads it, since no grammar knows its dialects.
    Language(
        "sql",
        ".sql .ddl .tsql .mysql .pgsql .psql .plsql .pks .pkb .pkh .pck .pls .plb .prc .fnc .trg .tps .tpb .vw",
        line_comments=DASH_COMMENTS,
    ),
    Language(
        "terraform",
        ".tf .tofu",
        line_comments=_HCL_COMMENTS,
        depth=4,
        stand_ins=_TERRAFORM_ADDRESSES,
        calls="terraform",
        dialect=_TYPES._replace(
            unfollowed="In Terraform, uses are not followed in .tfvars and JSON files, through remote state, "
            "or into a module whose source is not a relative path."
        ),
    ),
    Language("hcl", ".hcl", "terraform hcl", _HCL_COMMENTS, depth=4, stand_ins=_TERRAFORM_ADDRESSES),
    Language(
        "protobuf",
        ".proto",
        grammar="proto",
        stand_ins=_PROTO_FORMS,
        calls="protobuf",
        dialect=_TYPES._replace(
            unfollowed="In Protocol Buffers, only the uses of messages and enums in .proto files are followed, "
            "not those of fields, values or rpcs, nor those through generated code.",
        ),
    ),
    Language(
        "graphql",
        ".graphql .graphqls .gql",
        line_comments=HASH_COMMENTS,
        block_comment=None,
        depth=9,
        stand_ins=(_SCHEMA_DIRECTIVES,),
        calls="graphql",
        dialect=_TYPES._replace(
            unfollowed="In GraphQL, only the uses of types, fragments and directives in GraphQL files are followed, "
            "not those of fields, values or operations, nor those in other languages' strings.",
        ),
    ),
)
