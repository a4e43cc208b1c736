"""C and the languages that extend it."""

from dowse.languages.records import ALL_MEMBERS, Dialect, Language

# Macros that stand for attributes or for nothing, known by their capitals and their place.
# Each pattern starts with a literal, which makes the scan several times faster.
_ATTRIBUTE_MACRO = (
    rb"[A-Z][A-Z0-9_]{0,40}_(?:ATTRIBUTE|ATTR|EXPORT|API|EXTERN|DLL|DECLSPEC|INLINE|NOINLINE|UNUSED|NORETURN|DEPRECATED"
    rb"|MUST_USE|CONST_INIT|CONSTEXPR|GUARDED_BY|LOCKS?|LOCKABLE|PRINTF)(?:_[A-Z0-9_]+)?\b(?:\([^()\n]*\))?"
)
_C_NOISE = (
    rb"\n[ \t]*#.*(?:(?<=\\)\n.*)*",  # directives stay as they are
    rb"\n([A-Z][A-Z0-9]*_[A-Z0-9_]+)(?=\n)",
    *(rb"%b(%b)(?=\s+[A-Za-z_]|\s*\{)" % (space, _ATTRIBUTE_MACRO) for space in (b" ", b"\\n")),
    rb" (?<=[)t] )(%b)(?=;)" % _ATTRIBUTE_MACRO,
    rb" (?<=[*>] )(\w*_(?:[Nn]onnull|[Nn]ullable))(?=\s+\w|[,)>])",
)
# In C these often cut across a statement. In C++ they more often choose between two openings of one block.
# The grammar of C# skips all that follows an `#else`.
_CONDITIONAL_DIRECTIVE = rb"\n[ \t]*(#[ \t]*(?:if|el|endif)[^\n\\/]*)(?=[\n/])"
# Without its configuration, the launch of a CUDA kernel is a plain call.
_KERNEL_LAUNCH = (rb"(<< ?<[^;{}\"]{1,400}?>> ?>)(?=\s*\()", b"", b"")
_CPP_SIGNS = r"\n[ \t]*(?:namespace\s|class\s+\w|template\s*<|using\s+\w+\s*[=:]|#include <\w+>)|::~?\w+\("
_OBJC_SIGNS = r"\n(?:@(?:interface|implementation|protocol|import)[ \t]+\w|#import[ \t]*[<\"].*\.h)"
_OBJC_NOISE = rb"[ )]((?:NS|UI|API|CF)_(?!ENUM|OPTIONS)[A-Z_]+(?:\((?:[^()\n]|\([^()\n]*\))*\))?)(?=[ ;\n])"
_OBJC_ENUMS = (
    (rb"NS_(?:ENUM|OPTIONS) ?\([^()\n]*(\))", b"", b""),
    (rb"(typedef NS_(?:ENUM|OPTIONS) ?\([^,\n]*,)", b"enum", b""),
)
_C_DIALECT = Dialect(
    "c",
    implicit_self=True,
    open_types=True,
    overloads=True,
    twin_types=True,
    library_names=("std",),
    spellings=((r"^[a-z]\w*", "set{}"), (r"^(?=[a-z])", "_")),
    headers=(".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".ipp", ".inl"),
)

LANGUAGES = (
    Language(
        "c",
        ".c .h",
        "c c_members",
        depth=12,
        noise=(_CONDITIONAL_DIRECTIVE, *_C_NOISE),
        calls="c",
        dialect=_C_DIALECT._replace(self_names=(), super_names=(), implicit_self=False),
    ),
    Language(
        "objc",
        ".mm",
        queries="objc c c_members",
        depth=12,
        noise=(_CONDITIONAL_DIRECTIVE, *_C_NOISE, _OBJC_NOISE),
        claims=(".m .h", _OBJC_SIGNS),
        stand_ins=_OBJC_ENUMS,
        calls="objc c",
        dialect=_C_DIALECT._replace(self_names=("self",), accessors=True, extensions=True),
    ),
    Language(
        "cpp",
        ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .cu .cuh",
        queries="c cpp c_members",
        depth=18,
        noise=_C_NOISE,
        claims=(".h", _CPP_SIGNS),
        stand_ins=(_KERNEL_LAUNCH,),
        calls="cpp c",
        dialect=_C_DIALECT._replace(self_names=("this",), super_names=()),
    ),
    Language(
        "csharp",
        ".cs .csx",
        depth=14,
        noise=(_CONDITIONAL_DIRECTIVE,),
        calls="csharp",
        dialect=Dialect(
            super_names=("base",),
            spellings=((r"\BAttribute$", ""),),
            overriding=ALL_MEMBERS,
            extensions=True,
            implicit_self=True,
            open_types=True,
            overloads=True,
            partial_types=True,
        ),
    ),
)
