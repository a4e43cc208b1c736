"""Translation files, which their paths give away."""

import re

# ISO 639-1, less the codes that more often name a programming language or a module, such as `ts` and `io`.
_LANGUAGES = frozenset(
    "af am ar as az be bg bn bo br bs ca cs cy da de el en eo es et eu fa fi fo fr fy ga gd gl gu ha he hi hr ht hu hy "
    "id ig is it iw ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms mt my nb ne nl nn no oc or pa pl ps "
    "pt ro ru rw sd si sk sl so sq sr sv sw ta te tg th tk tl tr tt ug uk ur uz vi xh yi yo zh zu".split()
)
_TAG = re.compile(r"([a-z]{2,3})(?:[-_@][a-z0-9]{2,8}){0,2}")
_OWN_ENDINGS = (".po", ".pot", ".arb", ".xlf", ".xliff", ".strings", ".stringsdict", ".resx", ".resw")
_DATA_ENDINGS = (".json", ".jsonc", ".json5", ".yaml", ".yml", ".toml", ".properties", ".xml", ".ini", ".ftl")
_CODE_ENDINGS = (".js", ".ts", ".php")
_FOLDERS = frozenset({"locale", "locales", "_locales", "i18n", "l10n", "intl", "nls", "translation", "translations"})
# These often hold other things, so only a well-known language's name counts in them.
_DOUBTFUL_FOLDERS = frozenset({"lang", "langs", "language", "languages", "messages", "strings"})
_ANDROID = re.compile(r"(?:^|/)values(?:-[\w+-]+)?/(?:strings|plurals)[\w-]*\.xml$")
_BUNDLE = re.compile(r"(?:messages|strings|bundle|labels)\.properties$|\.(?:nls|l10n|i18n)(?:\.[\w-]{2,10})?\.json$")
_TAG_AT_END = re.compile(r"[._-]([a-z]{2})(?:[-_][a-z]{2,4})?$")
_NAMES = ("messages", "strings", "translation", "locale")


def is_translation(path: str) -> bool:
    """Whether a file holds the sentences of a user interface in one language, each under a key."""
    path = path.lower()
    if path.endswith(_OWN_ENDINGS):
        return True
    if not (is_data := path.endswith(_DATA_ENDINGS)) and not path.endswith(_CODE_ENDINGS):
        return False
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0]
    ends_in_tag = is_data and (tag := _TAG_AT_END.search(stem)) is not None and tag[1] in _LANGUAGES
    for depth, folder in enumerate(folders, 1):
        if folder in _FOLDERS or folder in _DOUBTFUL_FOLDERS:
            below, is_sure = folders[depth:], folder in _FOLDERS
            if is_data:
                places = [*below, *stem.split(".")]
            else:
                places = below[-1:] if name.endswith(".php") else [stem] if is_sure and not below else []
            if ends_in_tag or any(_is_tag(place, any_language=is_data and is_sure) for place in places):
                return True
    if ends_in_tag and (name.endswith(".properties") or stem.startswith(_NAMES)):
        return True
    return is_data and bool(_BUNDLE.search(name) or _ANDROID.search(path))


def _is_tag(text: str, any_language: bool) -> bool:
    return (tag := _TAG.fullmatch(text)) is not None and (any_language or tag[1] in _LANGUAGES)
