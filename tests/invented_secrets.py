"""Random credentials in the shapes that their issuers give them, and the lines that people put them in."""

import random
import re
import string

_ALPHABETS = {
    "w": string.ascii_letters + string.digits,
    "u": string.ascii_letters + string.digits + "-_",
    "b": string.ascii_letters + string.digits + "+/",
    "h": "0123456789abcdef",
    "C": string.ascii_uppercase + "234567",
    "l": string.ascii_lowercase + string.digits,
    "d": string.digits,
}

# `<w36>` is 36 characters of alphabet w. These give themselves away wherever they stand.
_TOKENS = """
AKIA<C16> ASIA<C16> ghp_<w36> gho_<w36> ghs_<w36> github_pat_11<w20>_<w59> glpat-<u20> glrt-<u20> npm_<w36>
pypi-AgEIcHlwaS5vcmc<u130> rubygems_<h48> oy2<l43> cio<w32> dckr_pat_<u27> hf_<w34> r8_<w37> gsk_<w52> xai-<w80>
sk-<w20>T3BlbkFJ<w20> sk-proj-<u74>T3BlbkFJ<u74> sk-ant-api03-<u93>AA pplx-<w48> AIza<u35> GOCSPX-<u28> ya29.<u120>
xoxb-<d12>-<d13>-<w24> xoxp-<d12>-<d12>-<d13>-<h32> sk_live_<w24> rk_live_<w99> whsec_<w32> sq0csp-<u43> shpat_<h32>
SG.<u22>.<u43> key-<h32> <h32>-us14 SK<h32> <d10>:AA<u33> dop_v1_<h64> hvs.<u90> <w14>.atlasv1.<w67> dapi<h32>
lin_api_<w40> PMAK-<h24>-<h34> NRAK-<C27> glsa_<w32>_<h8> sntryu_<h64> ATATT3<u186> dp.pt.<w43> sbp_<h40>
eyJhbGciOiJIUzI1NiJ9.eyJ<u60>.<u43> https://hooks.slack.com/services/T<C10>/B<C10>/<w24>
https://discord.com/api/webhooks/<d18>/<u68> postgres://app:<w16>@db.internal/app mongodb+srv://app:<w12>@db.internal
""".split()
_PLACES = ['value = "{}"', "    connect('{}')", "# was: {}", "  value: {}", "export VALUE={}", '{{"value": "{}"}}']

# These are told only by what stands beside them.
_LINES = [
    "aws_secret_access_key = <b40>",
    "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=<b86>==",
    'AZURE_CLIENT_SECRET = "<w3>8Q~<u34>"',
    "DD_API_KEY: <h32>",
    'TWILIO_AUTH_TOKEN = "<h32>"',
    "CLOUDFLARE_API_TOKEN=<u40>",
    "HEROKU_API_KEY=<h8>-<h4>-<h4>-<h4>-<h12>",
    'const algoliaAdminKey = "<h32>";',
    "secret_key_base: <h128>",
    "APP_KEY=base64:<b43>=",
    "Authorization: Basic <b28>",
    'db_password = "<w14>"',
    "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n<b70>\n<b70>\n-----END OPENSSH PRIVATE KEY-----",
]
FORMATS = _TOKENS + _LINES


def samples(shape, count):
    chance = random.Random(shape)
    for _ in range(count):
        secret = re.sub(r"<(\w)(\d+)>", lambda it: "".join(chance.choices(_ALPHABETS[it[1]], k=int(it[2]))), shape)
        yield secret if shape in _LINES else chance.choice(_PLACES).format(secret)
