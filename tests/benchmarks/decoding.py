"""How often a short source file is read right, by its encoding and by how many comments it has.

    python tests/benchmarks/decoding.py [/usr/share/locale]

The comments are real sentences, from the system's translations.
"""

import contextlib
import gettext
import random
import sys
import time
from pathlib import Path

from dowse.core.decoding import decode

FILES = 200
WESTERN, ALL = ["de", "fr", "es", "pt_BR", "sv"], ["de", "fr", "ja", "zh_CN", "ko", "ru"]
# The languages, the codec, and a byte that does not belong.
KINDS = {
    "UTF-8": (ALL, "utf-8", b""),
    "UTF-8, stray byte": (ALL, "utf-8", b"\x92"),
    "UTF-16": (ALL, "utf-16", b""),
    "Windows-1252": (WESTERN, "cp1252", b""),
    "Shift-JIS": (["ja"], "cp932", b""),
    "GBK": (["zh_CN"], "gbk", b""),
    "EUC-KR": (["ko"], "euc_kr", b""),
    "Windows-1251": (["ru", "uk", "bg"], "cp1251", b""),
}
CODE = [
    "/* {} */\nint total(int *rows, int count) {{\n  return rows[count - 1];\n}}\n",
    'def warn():\n    print("{}")\n',
]


def sentences(locales, languages, codec):
    found = set()
    for path in (path for language in languages for path in (locales / language).glob("LC_MESSAGES/[!i]*.mo")):
        with path.open("rb") as file, contextlib.suppress(ValueError, IndexError):
            found.update(gettext.GNUTranslations(file)._catalog.values())
    fitting = (text for text in found if 4 <= len(text) <= 70 and text.isprintable() and not text.isascii())
    return sorted(text for text in fitting if text.encode(codec, "replace").decode(codec) == text)


def measure(decode, locales):
    print(f"{'Comments':20}{1:7}{3:7}{10:7}")
    for kind, (languages, codec, stray) in KINDS.items():
        chance, rates = random.Random(1), []
        pools = [sentences(locales, [language], codec) for language in languages]
        for count in (1, 3, 10):
            right = 0
            for _ in range(FILES):
                text = "".join(chance.choice(CODE).format(each) for each in chance.sample(chance.choice(pools), count))
                right += (decode(text.encode(codec) + (stray and b"// it%ss\n" % stray)) or "").startswith(text)
            rates.append(f"{right / FILES:7.1%}")
        print(f"{kind:20}{''.join(rates)}")
    for kind, data in {"ASCII": CODE[0] * 150, "UTF-8": CODE[0] * 150 + "é"}.items():
        started = time.process_time()
        for _ in range(FILES):
            decode(data.encode())
        print(f"10 kB of {kind}: {(time.process_time() - started) / FILES * 1e6:.0f} µs")


if __name__ == "__main__":
    measure(decode, Path(sys.argv[1] if sys.argv[1:] else "/usr/share/locale"))
