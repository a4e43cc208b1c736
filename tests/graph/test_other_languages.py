"""Calls in the languages that are resolved mostly by scope and name. Every project has namesakes."""

import pytest

from call_graph import check
from dowse.extract.occurrences import read_facts

PROJECTS = {
    "kotlin": {
        "shop/Cart.kt": """
open class Cart {
    fun total(): Int = 1
    fun add(item: Int) {}
    fun add(item: Int, count: Int) {}
}
fun render(): Cart = Cart()
""",
        "bank/Bill.kt": """
class Bill {
    fun total(): Int = 2
}
fun render() {}
""",
        "app/Main.kt": """
import shop.render

class Basket(val bill: Bill) : Cart() {
    fun pay(cart: Cart, total: () -> Int) {
        cart.total() // => Cart.total
        bill.total() // => Bill.total
        total() // => !total
        add(1, 2) // => Cart.add
        val render = render() // => shop/Cart.kt:render
        render.total() // => Cart.total
        unknown().total() // => ?total
    }
}
""",
    },
    "scala": {
        "shop/Cart.scala": "class Cart {\n  def total(): Int = 1\n}\n",
        "bank/Cart.scala": "class Cart {\n  def total(): Int = 1\n}\n",
        "bank/Bill.scala": "class Bill {\n  def total(): Int = 2\n}\n",
        "Main.scala": """
import shop.{Cart, Other}

class Basket(bill: Bill) extends Cart {
  def pay(cart: Cart, total: () => Int): Unit = {
    cart.total() // => shop/Cart.scala:Cart.total
    bill.total() // => Bill.total
    total() // => !total
    val made = new Bill() // => Bill
    made.total() // => Bill.total
  }
  def due(): Int =
    total() // => shop/Cart.scala:Cart.total
}
""",
    },
    "c": {
        "cart.c": "static int total(void) { return 1; }\nint pay(int n) { return n; }\nint hook(void) { return 0; }\n",
        "main.c": """
int pay(int total);
static int total(void) { return 2; }
int run(int (*hook)(void)) {
    hook(); // => !hook
    pay(1); // => cart.c:pay
    return total(); // => main.c:total
}
""",
    },
    "cpp": {
        "cart.hpp": """
class Cart {
 public:
  int total();
  void add(int item) {}
  void add(int item, int count) {}
};
struct Bill {
  static Bill make() { return {}; }
  int total() { return 2; }
};
""",
        "cart.cc": "int Cart::total() {\n  add(1, 2); // => Cart.add\n  return 1;\n}\nint move(int n) { return n; }\n",
        "main.cc": """
int pay(const bank::Bill& bill, Cart* cart) {
  bill.total(); // => Bill.total
  cart->add(1); // => Cart.add
  cart->total(); // => cart.cc:Cart.total
  auto made = Bill::make(); // => Bill.make
  std::move(made); // => !move
  return made.total(); // => Bill.total
}
""",
    },
    "objc": {
        "Cart.mm": "@implementation Cart\n- (int)total { return 1; }\n@end\n",
        "Bill.mm": """
@implementation Bill
- (int)total { return 2; }
- (void)pay:(Cart *)cart with:(int)tip {
    [cart total]; // => Cart.total
    [self total]; // => Bill.total
    Cart *made = [[Cart alloc] init];
    [made total]; // => Cart.total
}
@end
""",
    },
    "csharp": {
        "Cart.cs": """
class Cart {
    public int Total() { return 1; }
    public void Add(int item) {}
    public void Add(int item, int count) {}
}
class Bill {
    public int Total() { return 2; }
    public void WriteLine() {}
}
""",
        "Basket.cs": """
class Basket : Cart {
    Bill bill;
    void Pay(Cart cart, Func<int> Total) {
        cart?.Total(); // => Cart.Total
        this.bill.Total(); // => Bill.Total
        bill.Total(); // => Bill.Total
        base.Total(); // => Cart.Total
        Total(); // => !Total
        Add(1, 2); // => Cart.Add
        var made = new Bill(); // => Bill
        made.Total(); // => Bill.Total
        Console.WriteLine(); // => ?WriteLine
    }
}
""",
    },
    "ruby": {
        "cart.rb": "class Cart\n  def initialize\n  end\n\n  def total\n  end\nend\n",
        "bill.rb": "class Bill\n  def total\n  end\nend\n",
        "basket.rb": """
class Basket < Cart
  def pay(other)
    @bill = Bill.new
    cart = Cart.new # => Cart.initialize as new
    cart.total # => Cart.total
    @bill.total # => Bill.total
    other.total # => ?total
    total # => Cart.total
  end
end
""",
    },
    "php": {
        "Shop/Cart.php": "<?php\nclass Cart {\n  function __construct() {}\n  function total() {}\n}\n",
        "Bank/Cart.php": "<?php\nclass Cart {\n  function total() {}\n  function count() {}\n}\n",
        "Basket.php": """<?php
use App\\Shop\\Cart;
use App\\Bank\\Cart as Bill;

class Basket extends Cart {
  private Bill $bill;
  function pay(Cart $cart) {
    $cart->total(); // => Shop/Cart.php:Cart.total
    $this->bill->total(); // => Bank/Cart.php:Cart.total
    parent::total(); // => Shop/Cart.php:Cart.total
    $made = new Cart(); // => Cart.__construct as Cart
    $made?->total(); // => Shop/Cart.php:Cart.total
    count([]); // => !count
  }
}
""",
    },
    "swift": {
        "Cart.swift": "class Cart {\n  init() {}\n}\nstruct Bill {\n  func total() -> Int { 2 }\n}\n",
        "Totals.swift": "extension Cart {\n  func total() -> Int { 1 }\n}\n",
        "Basket.swift": """
class Basket: Cart {
  let bill: Bill
  func pay(with cart: Cart, total: () -> Int) {
    cart.total() // => Cart.total
    bill.total() // => Bill.total
    total() // => !total
    self.total() // => Cart.total
    let made = Cart() // => Cart.init as Cart
    made.total() // => Cart.total
  }
}
""",
    },
    "lua": {
        "lua/shop/cart.lua": "local M = {}\nfunction M.total() end\nfunction M.insert() end\nreturn M\n",
        "lua/bank/init.lua": "local M = {}\nM.total = function() end\nreturn M\n",
        "main.lua": """
local cart = require("shop.cart")
local bill = require "bank"
local function total() end
local function pay(insert)
  cart.total() -- => lua/shop/cart.lua:M.total
  bill.total() -- => lua/bank/init.lua:M.total
  total() -- => main.lua:total
  insert() -- => !insert
  table.insert({}, 1) -- => !insert
end
""",
    },
    "elixir": {
        "shop.ex": "defmodule Shop.Cart do\n  def total(cart), do: cart\n  def tax(cart), do: cart\nend\n",
        "text.ex": "defmodule Text do\n  def inspect(text), do: text\nend\n",
        "bank.ex": "defmodule Bank.Cart do\n  def total(cart), do: cart\n  def tax(cart), do: cart\nend\n",
        "main.ex": """
defmodule Main do
  alias Shop.Cart
  alias Bank.Cart, as: Bill
  import Bank.Cart, only: [tax: 1]

  def pay(cart) do
    Cart.total(cart) # => Shop.Cart.total
    Bill.total(cart) # => Bank.Cart.total
    Bank.Cart.total(cart) # => Bank.Cart.total
    tax(cart) # => Bank.Cart.tax
    cart |> total # => Main.total
    inspect(cart) # => ?inspect
  end

  defp total(cart), do: cart
end
""",
    },
    "haskell": {
        "src/Shop/Cart.hs": "total x = x\ntax x = x\nclass Priced a where\n  price :: a -> Int\n",
        "src/Bank/Bill.hs": "module Bank.Bill where\ntotal x = x\nlength x = x\n",
        "app/Main.hs": """
import Shop.Cart
import qualified Bank.Bill as B

pay x = total x -- => src/Shop/Cart.hs:total
owe x = map B.total x -- => src/Bank/Bill.hs:total
size x = length x -- => !length
cost x = price x -- => Priced.price
""",
    },
    "zig": {
        "src/cart.zig": """
pub const Cart = struct {
    pub fn init() Cart {
        return .{};
    }
    pub fn total(self: Cart) u32 {}
};
pub fn total() u32 {}
""",
        "src/main.zig": """
const std = @import("std");
const shop = @import("cart.zig");
const Cart = @import("cart.zig").Cart;
fn total() u32 {}
fn pay(cart: *Cart) void {
    _ = cart.total(); // => Cart.total
    _ = shop.total(); // => src/cart.zig:total
    _ = total(); // => src/main.zig:total
    const made = shop.Cart.init(); // => Cart.init
    _ = made.total(); // => Cart.total
    _ = std.mem.total(); // => !total
}
""",
    },
    "dart": {
        "cart.dart": "class Cart {\n  int total() { return 1; }\n}\nclass Bill {\n  int total() { return 2; }\n}\n",
        "basket.dart": """
class Basket extends Cart {
  final Bill bill;
  void pay(Cart cart, Function total) {
    cart?.total(); // => Cart.total
    this.bill.total(); // => Bill.total
    super.total(); // => Cart.total
    total(); // => !total
    var made = Bill(); // => Bill
    made.total(); // => Bill.total
  }
  int due() {
    return total(); // => Cart.total
  }
}
""",
    },
    "bash": {
        "lib.sh": "usage() { :; }\ndeploy() { :; }\n",
        "main.sh": "usage() { :; }\nusage # => main.sh:usage\nout=$(deploy now) # => lib.sh:deploy\nls # => !ls\n",
    },
    "components": {
        "cart.ts": "export function total() {}\n",
        "bill.ts": "export function total() {}\n",
        "Cart.vue": "<script setup>\nimport { total } from './cart'\ntotal() // => cart.ts:total\n</script>\n",
        "Bill.svelte": "<script>\nimport { total } from './bill'\ntotal() // => bill.ts:total\n</script>\n<p>x</p>\n",
    },
}


@pytest.mark.parametrize("language", PROJECTS)
def test_calls_reach_the_right_namesake(tmp_path, language):
    check(tmp_path, PROJECTS[language])


@pytest.mark.parametrize(
    ("path", "text", "called"),
    [
        ("a.ex", "@spec pay(cart()) :: total()\n@limit max()\ndef pay(c) when ok(c), do: c.size", {"max", "ok"}),
        ("a.rb", "def pay(cart)\n  tip = tax\n  cart.add(tip, fee)\nend", {"tax", "add", "fee"}),
        ("a.hs", "pay :: a -> a\npay (Cart x) = add x . tax $ tip\n  where tip = 1", {"add", "tax"}),
        ("a.swift", "func pay() {\n  defer { close() }\n  items[0] = 1\n}", {"close"}),
        ("a.c", "int pay(int);\nint run(void) { return tax(); }", {"tax"}),
    ],
)
def test_what_only_looks_like_a_call_is_left_out(path, text, called):
    assert set(read_facts(path, text).calls) == called
