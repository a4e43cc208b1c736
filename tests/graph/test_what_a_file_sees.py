"""A name is not bound to a definition that its file cannot see."""

import pytest

from call_graph import check
from dowse.index.roles import Role, role_of

PROJECTS = {
    "csharp": {
        "List.cs": "namespace Admin;\npublic class List { public List() {} public void Reorder() {} }\n",
        "Tools.cs": "namespace Admin;\nstatic class Tools { public static void AddBilling(this IServices all) {} }\n",
        "Cart.cs": "namespace Core;\npublic class Cart {}\n",
        "Till.cs": "namespace Stores.Tills;\npublic class Till {}\n",
        "Rate.cs": "namespace Shop.Taxes;\npublic class Rate {}\n",
        "Usings.cs": "global using Core;\n",
        "Shop.csproj": '<Project><ItemGroup><Using Include="Stores.Tills" /></ItemGroup></Project>\n',
        "Page.cs": """
namespace Shop.Web {
  using Taxes;
  class Page {
    void Show(List<int> given, IServices services) {
      new List<int>(); // => !List
      given.Reorder(); // => !Reorder
      services.AddBilling(); // => !AddBilling
      new Admin.List(); // => List
      new Cart(); // => Cart
      new Till(); // => Till
      new Rate(); // => Rate
    }
  }
}
""",
        "Panel.cs": """
using Admin;
class Panel {
  void Show(IServices services) {
    new List(); // => List
    services.AddBilling(); // => Tools.AddBilling
  }
}
""",
    },
    "bash": {"tests/mocks.sh": "git() { :; }\ngit log # => git\n", "release.sh": "git push # => !git\n"},
    "ruby": {
        "user.rb": "class User\n  def full_name; end\nend\n",
        "post.rb": "class Post\n  delegate :id, :full_name, to: :user # => ?full_name\nend\n",
    },
    "kotlin": {
        "Text.kt": "package text\nfun Reader.readLines(): Int = 1\n",
        "Near.kt": "package text\nfun near(reader: Reader) {\n  reader.readLines() // => Reader.readLines\n}\n",
        "One.kt": "package a\nimport text.readLines\nfun f(r: Reader) {\n  r.readLines() // => Reader.readLines\n}\n",
        "All.kt": "package a\nimport text.*\nfun all(it: Reader) {\n  it.readLines() // => Reader.readLines\n}\n",
        "Far.kt": """
package far
fun far(reader: Reader) {
  reader.readLines() // => !readLines
  unknown().readLines() // => !readLines
}
""",
    },
    "solidity under other names": {
        "lib/oz/token/Coin.sol": "contract Coin {\n  function mint() public {}\n}\nfunction free() {}\n",
        "Base.sol": "contract Base {\n  function mint() public {}\n}\nfunction gone() {}\n",
        "Coin.sol": """
import {Coin as Base, free as loose} from "@oz/token/Coin.sol";
import {lost as gone} from "@far/away/Base.sol";
import * as All from "./Base.sol";
import "./lib/oz/token/Coin.sol" as Oz;
contract Coin is Base {
  function take(All.Base other) public {
    mint(); // => lib/oz/token/Coin.sol:Coin.mint
    loose(); // => free as loose
    Oz.free(); // => free
    other.mint(); // => Base.sol:Base.mint
    gone(); // => !gone
  }
}
""",
    },
    "powershell": {
        "cart.ps1": "function Get-Total {}\nGet-User a # => !Get-User\n[Fake]::Load() # => !Load\n"
        "Get-Stub # => !Get-Stub\n",
        "tests/stubs.psm1": "function Get-Stub {}\n",
        "a.Tests.ps1": "function Get-User {}\nfunction Get-Total {}\nclass Fake {\n  static [void] Load() {}\n}\n"
        "Get-User a # => a.Tests.ps1:Get-User\n[Fake]::Load() # => Fake.Load\n",
        "b.Tests.ps1": "Get-User a # => !Get-User\nGet-Total # => cart.ps1:Get-Total\nGet-Stub # => Get-Stub\n",
    },
    "solidity": {
        "old/Owned.sol": "contract Owned {\n  modifier onlyOwner() { _; }\n}\n",
        "Owned.sol": """
contract Owned {
  event Moved(uint sum);
  modifier onlyOwner() { _; }
  function fee() internal virtual returns (uint) {}
}
""",
        "Sums.sol": "library Sums {\n  function addUp(uint a, uint b) internal returns (uint) {}\n}\n",
        "Token.sol": "interface IToken {\n  function burn() external;\n}\n",
        "Other.sol": "contract Other {\n  function burn() public {}\n}\n",
        "Vault.sol": """
import {Owned} from "./Owned.sol";
contract Vault is Owned {
  using Sums for uint;
  IToken token;
  function take(uint sum) public onlyOwner { // => Owned.sol:Owned.onlyOwner
    token.burn(); // => IToken.burn
    IToken(msg.sender).burn(); // => IToken.burn
    sum = 1 + super.fee(); // => Owned.fee
    sum = sum * fee(); // => Owned.fee
    sum.addUp(1); // => Sums.addUp
    emit Moved(sum); // => Owned.Moved
  }
}
contract Taxed is Owned {
  function fee() internal virtual override returns (uint) {}
}
contract Bank is Owned, Taxed, Vault {
  function due() public {
    uint fee = fee(); // => Taxed.fee
  }
}
""",
    },
}


@pytest.mark.parametrize("language", PROJECTS)
def test_calls(tmp_path, language):
    check(tmp_path, PROJECTS[language])


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/main/java/com/example/demo/App.java", Role.SOURCE),
        ("api/src/commonMain/kotlin/de/x/samples/App.kt", Role.SOURCE),
        ("src/org/x/samples/App.java", Role.SOURCE),
        ("src/test/java/com/example/Helper.java", Role.TEST),
        ("examples/src/main/java/com/example/App.java", Role.EXAMPLE),
        ("java/examples/App.java", Role.EXAMPLE),
    ],
)
def test_a_package_is_no_folder_of_examples(path, role):
    assert role_of(path) is role
