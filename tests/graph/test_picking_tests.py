"""Which tests an impact lists, under what names and in what order."""

import pytest

from answering import answer, related

LEVY = "def levy(amount):\n    return amount\n"
JS = {"tax.ts": "export function levy() {}\n"}
IMPORT = 'import { levy } from "./tax";\n'
GO = {"go.mod": "module shop\n", "tax.go": "package shop\n\nfunc levy() {}\n"}


def picked(root, files, symbol="levy"):
    return related(answer(root, files, "analyze_impact", symbol=symbol), "test")


def names(tests):
    return [hit["symbol"] for hit in tests]


NAMED = {
    "vitest": (
        JS
        | {
            "tax.test.ts": IMPORT + 'describe("tax", () => {\n  it("is due", () => {\n    levy();\n  });\n'
            '  it("is idle", () => {});\n  test.each([\n    [1],\n  ])("takes %d", (n) => {\n    levy();\n  });\n});\n'
        },
        {"tax > is due", "tax > takes %d"},
    ),
    "a hook": (
        JS
        | {
            "tax.test.ts": IMPORT + 'describe("a", () => {\n  beforeEach(() => {\n    levy();\n  });\n'
            '  it("one", () => {});\n});\ndescribe("b", () => {\n  it("two", () => {});\n});\n'
        },
        {"a > one"},
    ),
    "a helper": (
        JS | {"tax.test.ts": IMPORT + "function pay() {\n  levy();\n}\ntest('pays', () => {\n  pay();\n});\n"},
        {"pays"},
    ),
    "rspec": (
        {
            "lib/tax.rb": "class Tax\n  def levy\n  end\nend\n",
            "spec/tax_spec.rb": 'RSpec.describe Tax do\n  context "at home" do\n    it "is due" do\n'
            "      Tax.new.levy\n    end\n  end\nend\n",
        },
        {"Tax > at home > is due"},
    ),
    "go": (
        GO
        | {
            "tax_test.go": 'package shop\n\nfunc TestTax(t *testing.T) {\n\tt.Run("is due", func(t *testing.T) {\n'
            "\t\tlevy()\n\t})\n}\n\nfunc Testify() {\n\tlevy()\n}\n"
        },
        {"TestTax/is_due"},
    ),
    "junit": (
        {
            "src/main/Tax.java": "class Tax {\n  static void levy() {}\n}\n",
            "src/main/TaxTest.java": "class TaxTest {\n  @BeforeEach\n  void prepare() { Tax.levy(); }\n"
            "  @Test\n  void isDue() {}\n  void help() {}\n}\n",
        },
        {"TaxTest.isDue"},
    ),
    "unittest": (
        {
            "tax.py": LEVY,
            "tests.py": "from tax import levy\nclass A:\n    def setUp(self):\n        levy(1)\n"
            "    def test_a(self): ...\nclass B:\n    def test_b(self): ...\n"
            "def test_taxed(value) -> bool:\n    return levy(value)\n",
        },
        {"A.test_a"},
    ),
}


@pytest.mark.parametrize("kind", NAMED)
def test_a_test_has_the_name_that_its_runner_gives_it(tmp_path, kind):
    files, expected = NAMED[kind]
    assert set(names(picked(tmp_path, files))) == expected


def test_a_changed_case_has_its_name_and_its_file_is_to_be_run(tmp_path):
    lines = {"path": "tax.test.ts", "start_line": 4, "end_line": 4}
    reply = answer(tmp_path, NAMED["vitest"][0], "analyze_impact", targets=[lines])
    assert names(reply["results"]) == ["tax > is due"]
    assert (reply["test_files"], reply["notes"]) == (["tax.test.ts"], "")


def test_direct_tests_come_first_and_far_ones_are_found_past_the_depth(tmp_path):
    chain = LEVY + "step0 = levy\n" + "".join(f"def step{n}():\n    step{n - 1}()\n" for n in range(1, 6))
    files = {
        "tax.py": chain,
        "test_a.py": "from tax import step5\ndef test_levy_amount():\n    step5()\n",
        "test_b.py": "import tax\ndef test_other():\n    tax.levy(1)\ndef test_levy():\n    tax.levy(1)\n",
    }
    reply = answer(tmp_path, files, "analyze_impact", symbol="levy", depth=1)
    assert names(related(reply, "test")) == ["test_levy", "test_other", "test_levy_amount"]
    assert reply["test_files"] == ["test_b.py", "test_a.py"]
    assert not any("reasons" in hit for hit in reply["results"])


def test_a_guess_by_words_says_so_and_gives_way_to_a_direct_test(tmp_path):
    tests = "def test_levy():\n    run('levy')\n\n\ndef test_postage():\n    run('stamp')\n"
    files = {"tax.py": LEVY, "test_cli.py": tests}
    (guess,) = picked(tmp_path, files)
    assert (guess["symbol"], guess["resolution"]) == ("test_levy", "ambiguous") and "words" in guess["reasons"][0]
    files["test_tax.py"] = "from tax import levy\ndef test_due():\n    levy(1)\n"
    assert names(picked(tmp_path, files)) == ["test_due"]


def test_a_method_that_nothing_names_is_reached_through_its_type(tmp_path):
    files = {
        "rules.py": "class Rule:\n    def __call__(self): ...\ndef strict():\n    return Rule()\n",
        "test_it.py": "from rules import strict\ndef test_one():\n    strict()()\ndef test_two(): ...\n",
    }
    reply = answer(tmp_path, files, "analyze_impact", symbol="Rule.__call__")
    (test,) = related(reply, "test")
    assert (test["symbol"], test["resolution"]) == ("test_one", "ambiguous") and "a type" in test["reasons"][0]


def test_every_file_is_named_though_the_list_is_cut(tmp_path):
    case = "def test_{}():\n    levy(1)\n"
    files = {
        "tax.py": LEVY,
        "test_far.py": "from tax import levy\ndef pay():\n    levy(1)\ndef test_it():\n    pay()\n",
    }
    files["test_near.py"] = "from tax import levy\n" + "".join(map(case.format, range(110)))
    reply = answer(tmp_path, files, "analyze_impact", symbol="levy")
    assert reply["truncated"] and "100 of 111 tests" in reply["notes"]
    assert reply["test_files"] == ["test_near.py", "test_far.py"]


PYTHON_REQUESTS = (
    'def test_right(client):\n    client.delete("/parcels/7")\ndef test_verb(client):\n    client.get("/parcels/7")\n'
    'def test_path(client):\n    client.delete("/letters/7")\n'
)
ROUTED = {
    "a decorator": {
        "api.py": 'router = APIRouter(prefix="/parcels")\n@router.delete("/{id}")\ndef drop(id): ...\n',
        "test_api.py": PYTHON_REQUESTS,
    },
    "a registration": {
        "go.mod": "module shop\n",
        "api.go": "package shop\n\nfunc drop() {}\n\nfunc serve() {\n"
        '\tmux.HandleFunc("DELETE /parcels/{id}", drop)\n}\n',
        "api_test.go": 'package shop\n\nfunc TestRight() {\n\tsend(http.MethodDelete, "/parcels/7")\n}\n\n'
        'func TestVerb() {\n\tsend(http.MethodGet, "/parcels/7")\n}\n',
    },
    "an inline handler": {
        "app.js": 'function drop() {}\napp.delete("/parcels/:id", (req, res) => {\n  drop();\n});\n'
        'app.get("/health", (req, res) => {});\n',
        "app.test.js": 'it("right", () => {\n  request(app).delete(`/parcels/${id}`);\n});\n'
        'it("health", () => {\n  request(app).get("/health");\n});\n',
    },
    "rails": {
        "config/routes.rb": "Rails.application.routes.draw do\n  resources :parcels\nend\n",
        "app/controllers/parcels_controller.rb": "class ParcelsController\n  def destroy\n    drop(1)\n  end\n"
        "  def drop(id)\n  end\nend\n",
        "spec/post_spec.rb": 'describe "post" do\n  it "right" do\n    delete parcel_path(parcel)\n  end\n'
        '  it "lists" do\n    get parcels_path\n  end\nend\n',
    },
}


@pytest.mark.parametrize("kind", ROUTED)
def test_a_test_that_requests_a_route_comes_first(tmp_path, kind):
    tests = picked(tmp_path, ROUTED[kind], "drop")
    assert tests[0]["symbol"].lower().endswith("right")
    assert [hit for hit in tests if "route" in hit["reasons"][0]] == tests[:1]


def test_a_title_that_holds_a_secret_is_masked(tmp_path):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    files = JS | {"tax.test.ts": IMPORT + f'it("sends {token}", () => {{\n  levy();\n}});\n'}
    reply = answer(tmp_path, files, "analyze_impact", symbol="levy")
    assert reply["test_files"] == ["tax.test.ts"] and token not in str(reply)
