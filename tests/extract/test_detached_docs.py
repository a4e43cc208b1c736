from dowse.extract.outline import outline


def test_a_doc_block_binds_across_one_blank_line_unless_it_heads_the_file():
    text = "/** Header. */\n\nfunction first() {}\n\n/**\n * Sends it.\n */\n\nfunction send() {}\n"
    found = outline("a.js", text)
    assert [(each.name, each.doc_start, each.doc_end) for each in found.definitions] == [
        ("first", 0, 0),
        ("send", 5, 7),
    ]
    assert found.chunks[-1][:2] == (5, 9)
