"""Compiled languages that stand on their own."""

from dowse.languages.item_macros import unwrap_items
from dowse.languages.records import ALL_MEMBERS, Dialect, Language

LANGUAGES = (
    Language(
        "go",
        ".go",
        depth=5,
        calls="go",
        dialect=Dialect(
            self_names=(),
            super_names=(),
            shares_folder=True,
            open_types=True,
            structural=True,
            plain_results=True,
            implicit_interfaces=True,
            locator="go",
        ),
    ),
    Language(
        "rust",
        ".rs",
        depth=14,
        rewrite=unwrap_items,
        calls="rust",
        dialect=Dialect(
            self_names=("self", "Self"),
            super_names=(),
            open_types=True,
            overloads=True,
            late_bases=True,
            extensions=True,
            fields_apart=True,
            locator="rust",
            test_attributes=r"#\[(\w+::)*(test|rstest|test_case|cfg\(test\))",
        ),
    ),
    Language(
        "swift",
        ".swift",
        depth=14,
        calls="swift",
        dialect=Dialect(
            self_names=("self", "Self"),
            constructors=("init",),
            implicit_self=True,
            late_bases=True,
            overriding=ALL_MEMBERS,
            extensions=True,
            open_types=True,
            overloads=True,
        ),
    ),
    Language(
        "zig",
        ".zig",
        block_comment=None,
        calls="zig",
        dialect=Dialect(self_names=("self", "Self"), super_names=(), implicit_self=True, locator="paths"),
    ),
    Language(
        "dart",
        ".dart",
        depth=10,
        calls="dart",
        dialect=Dialect(overriding=ALL_MEMBERS, extensions=True, implicit_self=True),
    ),
    Language(
        "solidity",
        ".sol",
        depth=5,
        calls="solidity",
        dialect=Dialect(
            self_names=("this",),
            constructors=("constructor",),
            implicit_self=True,
            overloads=True,
            extensions=True,
            accessors=True,
            last_base_first=True,
            renames_by_path=True,
            library_names=("abi", "block", "bytes", "msg", "string", "tx"),
            test_names=r"(^|\.)\w*Test\w*\.(test|invariant)\w*$",
        ),
    ),
)
