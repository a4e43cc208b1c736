"""Scripts known by their first line, and the doc comments and calls of the scripting languages."""

from types import SimpleNamespace

import pytest

from answering import answer
from call_graph import check
from dowse.client.wording import none_traced
from dowse.core.errors import DowseError
from dowse.index.roles import Role, role_of
from dowse.languages.table import language_of
from dowse.query.search.literals.strings import strings_in
from extract.outlines import checked_outline

FIRST_LINES = {
    "#!/usr/bin/env -S python3 -u": "python",
    "#!/usr/bin/env -Spython3.13t -u": "python",
    "\ufeff#! /opt/node/bin/python3.12\r": "python",
    '#!"C:\\Program Files\\Python312\\python.exe"': "python",
    "#!/usr/bin/env -S uv run --script": "python",
    "#!/usr/bin/env -S MODE=ruby node --no-warnings": "javascript",
    "#!/usr/bin/env -S deno run --allow-read": "typescript",
    "#!/usr/bin/env -S npx ts-node": "typescript",
    "#!/bin/sh -e": "bash",
    "#!/usr/bin/env -S bundle exec ruby": "ruby",
    "#!/usr/bin/perl5.36.0 -w": "perl",
    "#!/usr/bin/php8.2": "php",
    "#!/usr/bin/lua5.4": "lua",
    "#!/usr/bin/env Rscript": "r",
    "#!/usr/bin/env pwsh": "powershell",
    "#!/usr/bin/env julia": "julia",
    "#!/usr/bin/env groovy": "groovy",
    "#!/opt/python/bin/awk -f": "text",
    "#!/usr/bin/fish": "text",
    "#![cfg(node)]": "text",
    "\n#!/bin/sh": "text",
}


@pytest.mark.parametrize("line", FIRST_LINES)
def test_a_script_is_known_by_its_first_line(line):
    assert language_of("bin/deploy", f"{line}\n") == language_of("a.cgi", line) == FIRST_LINES[line]


def test_a_known_ending_counts_for_more_than_the_first_line():
    assert language_of("a.ts", "#!/usr/bin/env node\n") == "typescript"


def test_a_part_of_a_script_is_scanned_as_its_language():
    assert [each.text for each in strings_in("deploy", 'half = n // 2 or fail("none")', "python")] == ["none"]


@pytest.mark.parametrize(
    ("path", "text", "docs"),
    [
        ("a.ps1", "<#\n.SYNOPSIS\n#>\n\nfunction A {}\nfunction B {\n<# .Synopsis b #>\nparam()\n}", [(1, 3), (7, 7)]),
        ("a.ps1", "function A {\nparam()\n<#\n.DESCRIPTION\n#>\nls\n}", [(3, 5)]),
        ("a.r", "#' Adds.\n#' @export\nadd <- function() 1", [(1, 2)]),
        ("a.pm", "=head1 NAME\n\n=cut\n\nsub a {}\n\n=head2 b\n\n=cut\n\nsub b {}", [(0, 0), (7, 9)]),
        ("a.jl", '"""\nAdds.\n"""\nadd(x) = x\n"A cart."\nstruct Cart end', [(1, 3), (5, 5)]),
        ("a.mli", "val a : t\n(** A. *)\n\nval b : t\n\n(** C. *)\nval c : t", [(2, 2), (0, 0), (6, 6)]),
    ],
)
def test_doc_comments(path, text, docs):
    assert [(each.doc_start, each.doc_end) for each in checked_outline(path, text).definitions] == docs


@pytest.mark.parametrize(
    "files",
    [
        {
            "fleet.py": "def ship(): ...\n",
            "other.py": "def ship(): ...\n",
            "deploy": "#!/usr/bin/env python3\nfrom fleet import ship\nship()  # => fleet.py:ship\n",
        },
        {
            "fleet.lua": "local M = {}\nfunction M.ship() end\nreturn M\n",
            "deploy": "#!/usr/bin/lua\nlocal fleet = require('fleet')\nfleet.ship() -- => M.ship\n",
        },
        {
            "cart.psm1": "function Get-Total {}\nfunction Show-Help {}\nclass Cart {\n  static [void] Add() {}\n}\n",
            "main.ps1": "function Show-Help {}\nShow-Help # => main.ps1:Show-Help\n"
            "$n = ls | Get-Total -All # => Get-Total\n[Cart]::Add() # => Cart.Add\nGet-Item a # => !Get-Item\n",
        },
        {
            "cart.jl": "total!(cart) = 1\ntax(cart) = 2\n",
            "main.jl": "function pay(cart, tax)\n  total!.(cart) # => cart.jl:total!\n  tax(cart) # => !tax\nend\n",
        },
    ],
)
def test_calls_reach_the_right_namesake(tmp_path, files):
    check(tmp_path, files)


@pytest.mark.parametrize("path", ["t/cart.t", "t/lib/Stub.pm", "src/Cart.Tests.ps1", "tests/testthat/test-cart.R"])
def test_tests_are_known_as_tests(path):
    assert role_of(path) == Role.TEST


@pytest.mark.parametrize(
    ("path", "text", "symbol"),
    [
        ("a.ps1", "function Get-Total {}", "get-TOTAL"),
        ("lib/shop_cart.ml", "let total x = x", "Shop_cart.total"),
        ("cart.mli", "val total : t", "Cart.total"),
        ("a.pm", "package Shop::Cart;\nsub total {}", "Shop::Cart::total"),
        ("bin/deploy", "#!/bin/sh\nship() { :; }", "deploy.ship"),
    ],
)
def test_a_definition_is_found_as_its_language_names_it(tmp_path, path, text, symbol):
    assert answer(tmp_path, {path: text}, "get_context", symbol=symbol)["results"][0]["path"] == path


@pytest.mark.parametrize("direction", ["callers", "callees"])
def test_an_empty_answer_is_not_sure_where_uses_are_not_followed(tmp_path, direction):
    notes = answer(tmp_path, {"a.r": "pay <- function() pay()"}, "trace_calls", symbol="pay", direction=direction)[
        "notes"
    ]
    ready = SimpleNamespace(state="indexed", keyword="ready", pending_files=0)
    reply = SimpleNamespace(indexes=[ready], direction=direction, notes=[notes])
    assert none_traced(reply).endswith("but uses are not followed in this language.")


def test_a_line_of_a_skipped_script_is_refused_with_the_reason(tmp_path):
    with pytest.raises(DowseError, match=r"The file deploy is skipped: binary\.$"):
        answer(tmp_path, {"deploy": "#!/bin/sh\n" + "\0\1" * 100}, "find_references", symbol="deploy:1")


def test_a_script_goes_before_text_when_a_diff_is_cut(tmp_path, monkeypatch):
    monkeypatch.setattr("dowse.query.handlers.edits._MOST_FILES", 1)
    files = {"about": "#\nship() { :; }\n", "deploy": "#!/bin/sh\nship() { :; }\n"}
    diff = "".join(f"--- a/{it}\n+++ b/{it}\n@@ -2 +2 @@\n-ship() {{ ls; }}\n+ship() {{ :; }}\n" for it in files)
    assert [each["path"] for each in answer(tmp_path, files, "analyze_impact", diff=diff)["results"]] == ["deploy"]
