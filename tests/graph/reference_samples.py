"""A small project a language. `« role NAME` marks each use of a definition, and `« ?role NAME` a doubtful one."""

PROJECTS = {
    "c": {
        "cart.h": """
#define LIMIT 3
typedef struct cart { int total; int (*pay)(int); struct cart *next; } cart_t;  « type cart
struct bill { int total; };
typedef struct { int count; } box;
enum size { SMALL, LARGE };
int charge(int amount);  « import charge
""",
        "cart.c": """
#include "cart.h"
int charge(int amount) { return amount < LIMIT; }  « read LIMIT
static int settle(int n) { return n; }
static const struct cart TABLE = {  « type cart
  .total = 1,  « write cart_t.total
  .pay = charge,  « write cart_t.pay « value charge
};
static int (*const hooks[])(int) = { settle };  « value cart.c:settle
""",
        "main.c": """
#include "cart.h"
int count;
#define DUE(n) charge(n + LIMIT)  « call charge « read LIMIT
int run(struct cart *cart, struct bill bill, box boxes[]) {  « type cart
  cart->next->total = bill.total;  « write cart_t.total
  cart->pay(SMALL);  « call cart_t.pay « read size.SMALL
  atexit(charge);  « value charge
  settle(count);
#if LIMIT > 2  « read LIMIT
  boxes[0].count++;  « write box.count
#endif
  find()->pay();  « ?call cart_t.pay
  return find()->total;  « ?read cart_t.total
}
int shadow(int charge) { int SMALL = charge; return SMALL; }
""",
    },
    "cpp": {
        "pump.h": """
namespace plant {
enum class Mode { Fast, Slow };
class Pump {
 public:
  explicit Pump(int rate);
  virtual void prime();  « import Pump.prime
  virtual void prime(int times);
  static int made();  « import Pump.made
  void reset() {}
  enum Kind { kWet };
  int rate_;
};
class Valve { public: void prime() {} int rate_; };
int spin(int turns);  « import spin
using PumpPtr = std::shared_ptr<Pump>;
}
""",
        "pump.cpp": """
#include "pump.h"
namespace plant {
void Pump::prime() { rate_ = 1; }  « write Pump.rate_
void Pump::prime(int rate_) { spin(rate_); }  « call spin
Pump::Pump(int rate) : rate_(rate) {}  « write Pump.rate_
int Pump::made() { return 1; }
int spin(int turns) { return turns; }
}
""",
        "main.cu": """
#include "pump.h"
class Jet : public plant::Pump {
  void prime() override {}  « implementation Pump.prime
  void prime(int times) override {}
  void reset() { Label label(kWet); }  « read Pump.Kind.kWet
  std::unique_ptr<Pump> spare;
  std::vector<std::shared_ptr<Pump>> rest;
  void swap() {
    spare->prime();  « call Pump.prime
    spare.get()->prime();  « call Pump.prime
    std::pair<int, Pump> pair;
    pair.second.prime();  « call Pump.prime
    for (auto &each : rest) each->prime();  « call Pump.prime
  }
};
template <int N> __global__ void blur(float *pixels) {}
void run(std::shared_ptr<plant::Pump> pump, plant::Valve &valve, std::weak_ptr<Pump> weak, PumpPtr named) {
  pump->prime();  « call Pump.prime
  valve.prime();
  pump->reset();  « call Pump.reset
  pump.reset();
  named.reset();
  weak.lock()->prime();  « call Pump.prime
  named->prime();  « call Pump.prime
  auto made = std::make_unique<Pump>(valve.rate_);
  made->prime();  « call Pump.prime
  std::thread(&plant::Pump::made);  « value Pump.made
  std::for_each(a, b, plant::spin);  « value spin
  auto mode = plant::Mode::Fast;  « read Mode.Fast « type Mode
  blur<4><<<4, 64>>>(nullptr);  « call blur
}
""",
    },
    "objc": {
        "Cart.h": """
typedef NS_ENUM(NSInteger, Size) { SizeSmall };
@protocol Priced
- (int)price;
@end
@interface Cart : NSObject <Priced>  « import Cart « implementation Priced
@property (nonatomic) int count;
- (void)pay:(int)tip with:(int)fee;  « import Cart.pay
@end
""",
        "Cart.m": """
#import "Cart.h"
@implementation Cart
- (int)price { return self.count; }  « implementation Priced.price « read Cart.count
- (void)pay:(int)tip with:(int)count { _count = count; }  « write Cart.count
@end
""",
        "Text.m": '#import "Cart.h"\n@implementation NSString (Shop)\n- (void)slug {}\n@end\n',
        "Basket.m": """
#import "Cart.h"
void label(NSString *text) { [text slug]; }  « call NSString.slug
@interface Basket : Cart  « implementation Cart
@end
@implementation Basket
- (void)fill:(Cart *)cart {  « type Cart
  cart.count = SizeSmall;  « write Cart.count « read Size.SizeSmall
  [self pay:1 with:2];  « call Cart.pay
  [cart count];  « read Cart.count
  [cart setCount:2];  « write Cart.count
  [[Cart alloc] init];  « type Cart
}
@end
""",
    },
    "csharp": {
        "Cart.cs": """
namespace Shop;
public enum Size { Small }
public class AuditAttribute {}
public interface IPriced { int Price(); int Count { get; } }
public class Cart : IPriced {  « implementation IPriced
    public const int Limit = 3;
    private int total;
    public Size Size { get; set; }
    public int Count { get; set; }  « implementation IPriced.Count
    public int Price() => total;  « implementation IPriced.Price « read Cart.total
    public void Reset(int total) { this.total = total; }  « write Cart.total
    void Shrink() { Size = Size.Small; }  « read Size.Small « write Cart.Size
    public static void Log(string text) {}
}
public static class Setup {
    public static IServices AddBilling(this IServices services) => services;
    public static int Doubled(this IPriced priced) => 2;  « type IPriced
    public static bool Contains(this ISet set, int n) => true;
    public static string Shout(this string text) => text;
}
""",
        "Bank/Cart.cs": "namespace Bank;\nclass Cart { public int Count; public static void Log(string text) {} }\n",
        "Till.cs": """
using Shop;
[Audit]  « type AuditAttribute
class Till {
    void Run(Cart cart, IServices services, List<string> lines) {
        var made = new Cart { Count = Cart.Limit };  « write Cart.cs:Cart.Count « read Cart.Limit
        lines.ForEach(Cart.Log);  « value Cart.cs:Cart.Log
        var count = lines.Count + cart.Count;  « read Cart.cs:Cart.Count
        services.AddBilling();  « call Setup.AddBilling
        services.AddLogging().AddBilling();  « call Setup.AddBilling
        cart.Doubled();  « call Setup.Doubled
        lines.Contains(3);  « ?call Setup.Contains
        "a".Shout();  « call Setup.Shout
        var (total, Limit) = Split();
        Use(total, Limit);
    }
#if OLD
#else
    int most = Cart.Limit;  « read Cart.Limit
#endif
}
""",
    },
    "java": {
        "shop/Cart.java": """
package shop;
public class Cart implements Priced {  « implementation Priced
    public static final int LIMIT = 3;
    public enum Size { SMALL }
    int total;
    public int total() { return total; }  « read Cart.total#field
    public int price(int n) { return n; }  « implementation Priced.price
    public int price(String code) { return 0; }
    void reset(int total) { this.total = total; }  « write Cart.total#field
    Priced free() {  « type Priced
        return new Priced() {  « implementation Priced
            public int price(int n) { return 0; }  « implementation Priced.price
        };
    }
}
""",
        "shop/Priced.java": "package shop;\npublic interface Priced { int price(int n); }\n",
        "app/Till.java": """
package app;
import shop.Cart;  « import Cart
import static shop.Cart.LIMIT;  « import Cart « import Cart.LIMIT
class Till extends Cart {  « implementation Cart
    int run(java.util.List<Cart> carts, Size size) {  « type Cart « type Cart.Size
        carts.stream().map(Cart::total);  « type Cart « value Cart.total#method
        switch (size) { case SMALL: total++; }  « read Cart.Size.SMALL « write Cart.total#field
        new Cart().total();  « call Cart « call Cart.total#method
        return LIMIT;  « read Cart.LIMIT
    }
}
""",
    },
    "kotlin": {
        "shop/Cart.kt": """
package shop
const val LIMIT = 3
enum class Size { SMALL }
interface Priced {
    val label: String
    fun price(): Int
}
open class Cart(var total: Int) : Priced {  « implementation Priced
    override val label = "a"  « implementation Priced.label
    override fun price() = total  « implementation Priced.price « read Cart.total
    fun reset(total: Int) { this.total = total }  « write Cart.total
    companion object {
        fun empty(): Cart = TODO()  « type Cart
    }
}
fun render(cart: Any) {}
fun String.shout(): String = this
fun <T> List<T>.second(): T = this[1]
val free = object : Priced {  « implementation Priced
    override fun price() = 0  « implementation Priced.price
}
fun Cart.doubled() = total * 2  « type Cart « read Cart.total
""",
        "bank/Bill.kt": "package bank\nconst val LIMIT = 4\nfun render(bill: Any) {}\nfun Int.shout() = 1\n",
        "shop/Near.kt": """
package shop
fun near() = render(LIMIT)  « call shop/Cart.kt:render « read shop/Cart.kt:LIMIT
""",
        "app/Till.kt": """
package app
import shop.*
import shop.Cart  « import Cart
/** A till. */
class Till : Cart(1) {  « implementation Cart
    fun run(name: String, carts: List<Cart>) {  « type Cart
        name.shout()  « call String.shout
        carts.second()  « call List.second
        carts.forEach(::render)  « value shop/Cart.kt:render
        Cart.empty().doubled()  « type Cart « call Cart.doubled
        Cart(total = LIMIT)  « call Cart « write Cart.total « read shop/Cart.kt:LIMIT
        val total = Size.SMALL  « read Size.SMALL
        println(total)
    }
}
""",
        "app/Far.kt": "package app\nimport vendor.Cart\nfun far(cart: Cart) = render(cart.total)\n",
    },
    "scala": {
        "shop/Cart.scala": """
package shop
trait Priced { def price(n: Int): Int }
case class Cart(total: Int) extends Priced {  « implementation Priced
  def price(n: Int): Int = total  « implementation Priced.price « read Cart.total
  def size: Int = 1
}
object Cart {
  val Limit = 3
  def render(cart: Any): Unit = ()
}
object Syntax {
  implicit class Loud(text: String) { def shout(): String = text }
  extension (n: Int)
    def halved(): Int = n
    def doubled(): Int = n
}
""",
        "app/Till.scala": """
package app
import shop.Cart  « import Cart
import shop.Syntax._
class Till {
  def run(cart: Cart, name: String, n: Int): Unit = {  « type Cart
    List(cart).foreach(Cart.render)  « type Cart « value Cart.render
    cart.copy(total = Cart.Limit)  « type Cart « write Cart.total « read Cart.Limit
    cart.size  « read Cart.size
    name.shout()  « call Syntax.Loud.shout
    n.doubled()  « call Syntax.doubled
    val total = 1
    println(total)
  }
}
""",
    },
    "swift": {
        "Cart.swift": """
enum Size { case small }
protocol Priced {
  var label: String { get }
  func price() -> Int
}
struct Cart {
  static let limit = 3
  var total: Int
  mutating func reset(total: Int) { self.total = total }  « write Cart.total
}
func render(_ cart: Any) {}
""",
        "Extras.swift": """
extension Cart: Priced {  « type Cart « implementation Priced
  var label: String { "a" }  « implementation Priced.label
  func price() -> Int { total }  « implementation Priced.price « read Cart.total
}
extension Priced {  « type Priced
  func doubled() -> Int { 2 }
}
extension String {
  func shout() -> String { self }
  var initial: String { self }
}
""",
        "Till.swift": """
func run(name: String, cart: Cart) {  « type Cart
  name.shout()  « call String.shout
  print(name.initial)  « read String.initial
  cart.doubled()  « call Priced.doubled
  [cart].forEach(render)  « value render
  let made = Cart(total: Cart.limit)  « call Cart « type Cart « write Cart.total « read Cart.limit
  let size = Size.small  « read Size.small
  pick(.small)  « ?read Size.small
  let total = 1
  print(total)
}
""",
    },
    "dart": {
        "cart.dart": """
const limit = 3;
enum Size { small }
abstract class Priced { int price(); }
class Cart implements Priced {  « implementation Priced
  int total = 0;
  int price() => total;  « implementation Priced.price « read Cart.total
  int get due => 1;
  void reset(int total) { this.total = total; }  « write Cart.total
}
void render(Object cart) {}
extension Loud on String {
  String shout() => this;
}
extension Twice on Cart {  « type Cart
  int doubled() => total * 2;  « read Cart.total
}
""",
        "till.dart": """
import 'cart.dart' show Cart, render, limit;  « import Cart « import render « import limit
class Till extends Cart {  « implementation Cart
  void run(String name, Cart cart) {  « type Cart
    name.shout();  « call Loud.shout
    cart.doubled();  « call Twice.doubled
    [cart].forEach(render);  « value render
    cart.total = limit;  « write Cart.total « read limit
    print(cart.due);  « read Cart.due
    var total = Size.small;  « read Size.small
    print(total);
  }
}
""",
    },
    "rust": {
        "src/lib.rs": "mod cart;\nmod till;\nmod extras;\n",
        "src/cart.rs": """
pub const LIMIT: u32 = 3;
pub enum Size { Small, Sized(u32) }
pub trait Priced { fn price(&self) -> u32; fn doubled(&self) -> u32 { 2 } }
pub struct Cart { pub total: u32 }
impl Cart {  « type Cart
    pub fn total(&self) -> u32 { self.total }  « read Cart.total#field
}
pub fn render(cart: u32) {}
""",
        "src/extras.rs": """
use crate::cart::{Cart, Priced};  « import Cart « import Priced
impl Priced for Cart {  « type Cart « implementation Priced
    fn price(&self) -> u32 { 1 }  « implementation Priced.price
}
pub trait Loud {
    fn shout(&self);
}
impl Loud for String {
    fn shout(&self) {}  « implementation Loud.shout
}
""",
        "src/till.rs": """
use crate::cart::{self, render, Cart, Size};  « import Cart « import render
use crate::extras::Loud;
fn run(shared: Arc<Mutex<Cart>>, boxed: Box<Cart>, name: String) {  « type Cart « type Cart
    shared.lock().unwrap().total();  « call Cart.total#method
    boxed.doubled();  « call Priced.doubled
    name.shout();  « call String.shout « call Loud.shout
    let total = cart::LIMIT;  « read LIMIT
    let made = Rc::new(Cart { total });  « type Cart « write Cart.total#field
    made.total();  « call Cart.total#method
    Rc::clone(&made).total();  « call Cart.total#method
    [total].map(render);  « value render
    println!("{}", boxed.total);  « read Cart.total#field
    match pick(Size::Sized(1)) {  « call Size.Sized
        Size::Small => {}  « read Size.Small
        Size::Sized(render) => drop(render),  « read Size.Sized
    }
}
""",
    },
    "zig": {
        "cart.zig": """
pub const limit = 3;
pub const Size = enum { small };
pub const Cart = struct {
    total: u32,
    pub fn reset(self: *Cart, total: u32) void {  « type Cart
        self.total = total;  « write Cart.total
    }
};
pub fn render() void {}
""",
        "till.zig": """
const shop = @import("cart.zig");
const Cart = @import("cart.zig").Cart;  « import Cart
fn run() u32 {
    const cart = Cart{ .total = shop.limit };  « type Cart « write Cart.total « read limit
    spawn(shop.render, shop.Size.small);  « value render « read Size.small
    return cart.total;  « read Cart.total
}
""",
    },
    "ruby": {
        "cart.rb": """
module Shop
  module Priced
    def price
    end
  end

  class Cart
    LIMIT = 3
    include Priced  « implementation Shop.Priced
    attr_accessor :courier
    before_action :load_cart, if: :open?  « value Shop.Cart.load_cart « value Shop.Cart.open?

    def load_cart
      @total = LIMIT  « read Shop.Cart.LIMIT
      @total += 1  « write Shop.Cart.@total
    end

    def open?
      method(:load_cart)  « value Shop.Cart.load_cart
      @total  « read Shop.Cart.@total
    end
  end
end
""",
        "bank.rb": "module Bank\n  class Cart\n    LIMIT = 4\n  end\nend\n",
        "till.rb": """
module Shop
  class Till < Cart  « implementation Shop.Cart
    def price  « implementation Shop.Priced.price
      cart = Shop::Cart.new  « type Shop.Cart « call Shop.Cart
      cart.courier = Cart::LIMIT  « write Shop.Cart.courier « type Shop.Cart « read Shop.Cart.LIMIT
      puts cart.courier  « read Shop.Cart.courier
      load_cart = Bank::Cart::LIMIT
      puts load_cart
    end
  end
end
""",
    },
    "php": {
        "Shop/Cart.php": """<?php
namespace Shop;
interface Priced { function price(); }
enum Size { case Small; }
class Cart implements Priced {  « implementation Priced
    const LIMIT = 3;
    public int $total = 0;
    function total() { return $this->total; }  « read Cart.total#field
    function price() { return self::LIMIT; }  « implementation Priced.price « read Shop/Cart.php:Cart.LIMIT
}
""",
        "Bank/Cart.php": "<?php\nnamespace Bank;\nclass Cart { const LIMIT = 4; }\n",
        "Shop/Near.php": "<?php\nnamespace Shop;\nfunction near(Cart $cart) {}  « type Shop/Cart.php:Cart\n",
        "Far.php": "<?php\nuse Vendor\\Cart;\nfunction far(Cart $cart, \\Bank\\Cart $other) { return Cart::LIMIT; }\n",
        "Part.php": "<?php\nnamespace App;\nuse Shop as S;\necho S\\Size::Small;  « read Size.Small\n",
        "Whole.php": "<?php\nnamespace App;\nnew \\Shop\\Cart();  « call Shop/Cart.php:Cart\n",
        "Till.php": """<?php
use Shop\\{Cart, Size};  « import Shop/Cart.php:Cart
class Till extends Cart {  « implementation Shop/Cart.php:Cart
    function run(Cart $cart, $total) {  « type Shop/Cart.php:Cart
        $cart->total = Cart::LIMIT;  « write Cart.total#field « type Shop/Cart.php:Cart « read Shop/Cart.php:Cart.LIMIT
        array_map([$cart, 'total'], $total);  « value Cart.total#method
        $cart->total(Size::Small);  « call Cart.total#method « read Size.Small
    }
}
""",
    },
    "lua": {
        "cart.lua": """
local M = { limit = 3 }
local RATE = 2
function M.render(n)
  return n * RATE * M.limit  « read RATE « read M.limit
end
function M.shadow(RATE) return RATE end
return M
""",
        "till.lua": """
local cart = require("cart")
local function run(limit)
  cart.limit = limit  « write M.limit
  pcall(cart.render)  « value M.render
  cart.render(1)  « call M.render
end
""",
    },
    "elixir": {
        "cart.ex": """
defmodule Shop.Priced do
  @callback price(term) :: integer
end
defmodule Shop.Cart do
  @behaviour Shop.Priced  « implementation Shop.Priced
  @limit 3
  defstruct total: 0
  def price(limit), do: limit + @limit  « implementation Shop.Priced.price « read Shop.Cart.limit
  def render(cart), do: cart
end
""",
        "bank.ex": "defmodule Bank.Cart do\n  defstruct total: 0\nend\n",
        "till.ex": """
defmodule Till do
  alias Shop.Cart  « import Shop.Cart
  def run(%Cart{total: total}, %Bank.Cart{total: render}) do  « type Shop.Cart « read Shop.Cart.total
    Enum.map([total, render], &Cart.render/1)  « type Shop.Cart « value Shop.Cart.render
    Shop.Cart.render(1)  « type Shop.Cart « call Shop.Cart.render
  end
end
""",
    },
    "haskell": {
        "Shop/Cart.hs": """
module Shop.Cart (Cart(..), render) where  « import Cart « import render
data Size = Small | Large
data Cart = Cart { total :: Int }
class Priced a where
  price :: a -> Int
instance Priced Cart where  « implementation Priced « type Cart
  price cart = total cart  « implementation Priced.price « read Cart.total
render :: Size -> Int  « type Size
render Small = 1  « read Size.Small
""",
        "Till.hs": """
import Shop.Cart
run cart = map render [Small]  « call render « read Size.Small
reset cart = cart { total = 0 }  « write Cart.total
shadow total render = total + render
""",
    },
    "bash": {
        "lib.sh": "LIMIT=3\nclean_up() { :; }\n",
        "main.sh": """
trap clean_up EXIT  « call clean_up
retry clean_up  « value clean_up
echo "$LIMIT"  « read LIMIT
shadow() { local LIMIT=1; echo "$LIMIT"; }
""",
    },
}
