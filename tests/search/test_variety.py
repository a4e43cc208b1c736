import random

from support import paths, write

COPY = '''def parse_invoice(text):
    """Parse an invoice, and give the invoice's lines."""
    return [line.split(";")[{}] for line in text.splitlines() if line.strip()]
'''


def test_near_copies_leave_room_for_other_code(keyword_host, tmp_path):
    files = {f"v{number}/invoice.py": COPY.format(number) for number in range(40)}
    root = write(tmp_path / "w", files | {"billing.py": "def bill(order):\n    return parse(order.invoice)\n"})
    reply = keyword_host.search(root, "parse invoice")
    assert paths(reply)[2:] == ["billing.py"] and reply["results"][0]["copies"] == 38
    assert any("Near-copies were held back" in note for note in reply["notes"])


def test_logs_and_data_get_only_the_room_that_code_leaves(keyword_host, tmp_path):
    noise = random.Random(0)
    files = {
        f"out/payment-retry-{number}.{ending}": f"payment retry {noise.randbytes(30).hex(' ')} payment retry\n"
        for number in range(20)
        for ending in ("log", "csv")
    }
    code = {f"shop/part{number}.py": f"def step{number}(payment):\n    retry(payment)\n" for number in range(8)}
    root = write(tmp_path / "w", files | code)
    assert sum(path in code for path in paths(keyword_host.search(root, "payment retry"))) >= 7
    assert len(paths(keyword_host.search(root, "payment retry", extensionFilter=[".log"]))) == 10
