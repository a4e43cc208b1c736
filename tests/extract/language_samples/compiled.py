SAMPLES = {
    "a.go": """
        package shop
        const Low, High = 1, 2  « constant Low « constant High
        var (
            ErrGone = errors.New("gone")  « variable ErrGone
        )
        type Cart[T any] struct{}  « struct Cart
        type Payer interface{ Pay() }  « interface Payer « method Payer.Pay
        func (c *Cart[T]) Total() int { var n = 1; return n }  « method Cart.Total
        func New() {}  « function New
    """,
    "a.rs": """
        const LIMIT: u8 = 3;  « constant LIMIT
        struct Cart<T>(T);  « struct Cart
        trait Pay { fn pay(&self); }  « trait Pay « method Pay.pay
        impl<T> Pay for Cart<T> { fn pay(&self) {} }  « method Cart.pay
        impl<'a> Pay for &'a mut Till { fn pay(&self) {} }  « method Till.pay
        macro_rules! twice { () => {}; }  « macro twice
        mod tests { fn works() {} }  « module tests « function tests.works
    """,
    "a.swift": """
        protocol Payer { func pay() }  « interface Payer « method Payer.pay
        struct Cart {  « struct Cart
            static let limit = 3  « constant Cart.limit
            var isEmpty: Bool { true }  « variable Cart.isEmpty
            init() {}  « method Cart.init
        }
        extension Shop.Cart {
            static func == (a: Cart, b: Cart) -> Bool { true }  « method Shop.Cart.==
        }
    """,
    "a.zig": """
        const std = @import("std");
        const Size = enum { small };  « enum Size « enum_member Size.small
        pub const Cart = struct {  « struct Cart
            const limit = 3;  « constant Cart.limit
            pub fn total() u8 { const n = 1; return n; }  « method Cart.total
        };
        fn List(comptime T: type) type {  « function List
            return struct { fn push(_: T) void {} };  « function List.push
        }
    """,
    "a.dart": """
        const limit = 3;  « constant limit
        typedef Rule = bool Function(int);  « type Rule
        int add(int a) {  « function add
          int twice() => a;  « function add.twice
        }
        class Cart {  « class Cart
          const Cart(this.n);  « method Cart.Cart
          factory Cart.empty() => Cart(0);  « method Cart.empty
          @override
          int get total => n;  « method Cart.total
        }
        mixin Priced { void pay(); }  « trait Priced « method Priced.pay
        enum Size { small }  « enum Size « enum_member Size.small
    """,
    "macros.rs": """
        cfg_if::cfg_if! {
            if #[cfg(unix)] {
                pub fn page() -> char { '}' }  « function page
            } else if #[cfg(windows)] {
                struct Handle;  « struct Handle
            } else {
                fn block() {}  « function block
            }
        }
        impl Pool {
            cfg_rt! {
                cfg_net! {
                    /// Opens it.
                    pub(crate) async fn open() {}  « method Pool.open
                }
            }
        }
        thread_local!(static DEPTH: u8 = 0);  « constant DEPTH
        lazy_static! {
            static ref NAMES: Vec<u8> = vec![];  « constant NAMES
        }
        bitflags! {
            pub struct Mode: u32 {  « enum Mode
                const READ = 1;  « enum_member Mode.READ
            }
        }
        fn expand() {  « function expand
            quote! {
                fn generated() {}
            }
        }
        macro_rules! make {  « macro make
            () => {
                cfg_rt! { fn made() {} }
            };
        }
    """,
    "a.sol": """
        uint constant LIMIT = 3;  « constant LIMIT
        type Price is uint;  « type Price
        interface IPayer { function pay() external; }  « interface IPayer « method IPayer.pay
        contract Cart is IPayer {  « class Cart
            struct Line { uint count; }  « struct Cart.Line « field Cart.Line.count
            enum Size { Small }  « enum Cart.Size « enum_member Cart.Size.Small
            event Paid(uint sum);  « method Cart.Paid
            address owner;  « field Cart.owner
            modifier onlyOwner() { _; }  « method Cart.onlyOwner
            constructor() {}  « method Cart.constructor
            receive() external payable {}  « method Cart.receive
        }
    """,
}
