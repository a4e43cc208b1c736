import pytest

from dowse.index.terms import part_terms, text_terms


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("заказ", "получитьЗаказ"),
        ("πελατης", "βρεςΠελάτηςΤώρα"),
        ("ΠΕΛΆΤΗΣ", "νέος_πελάτης"),
        ("etat", "récupérerÉtat"),
        ("état", "re\u0301cupe\u0301rerE\u0301tat"),
        ("größe", "holeGRÖSSE"),
        ("注文", "get注文を取得する"),
        ("ユーザー", "ﾕｰｻﾞｰ情報"),
        ("锁", "获取锁并重试"),
        ("주문", "주문을취소"),
        ("값", "기본값을"),
    ],
)
def test_a_word_is_found_inside_a_name(word, text):
    wanted = set(memoryview(part_terms(word)).cast("Q"))
    assert wanted and wanted <= set(memoryview(text_terms(text.encode())).cast("Q"))
