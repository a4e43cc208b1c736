"""The usual forms of each language, marked for `outlines.check`."""

SAMPLES = {
    "a.py": """
        LIMIT = 3  « constant LIMIT
        app = App()  « variable app
        class Cart:  « class Cart
            RATE: int = 2  « constant Cart.RATE
            items: list  « field Cart.items
            @property
            async def total(self):  « method Cart.total
                NET = 1
                def add(x): ...  « function Cart.total.add
    """,
    "a.js": """
        const fs = require("fs");
        const LIMIT = 3;  « constant LIMIT
        export const add = (a, b) => { const sum = a + b; };  « function add
        exports.parse = function () {};  « function parse
        module.exports = function create() {};  « function create
        res.send = res.end = function send() {};  « function res.send « function res.end
        defineGetter(req, "ip", function ip() {});  « function ip
        View.prototype.render = function () {};  « method View.render
        const api = { get() {}, put: () => {} };  « constant api « method api.get « method api.put
        class Cart { #sum() {} open = () => {}; }  « class Cart « method Cart.#sum « method Cart.open
    """,
    "a.ts": """
        export interface Shape { area(): number }  « interface Shape « method Shape.area
        type Id = string;  « type Id
        enum Size { Small }  « enum Size « enum_member Size.Small
        namespace Geo { export function near() {} }  « module Geo « function Geo.near
        abstract class Base<T> { abstract run(): void }  « class Base « method Base.run
    """,
    "a.tsx": """
        export const Badge = ({ n }: Props) => <b>{n}</b>;  « function Badge
        export default function Page() { return <Badge n={1} />; }  « function Page
    """,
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
    "A.java": """
        package shop;
        class Cart {  « class Cart
            static final int LIMIT = 3;  « constant Cart.LIMIT
            private int count;  « field Cart.count
            Cart() {}  « method Cart.Cart
            interface Payer { void pay(); }  « interface Cart.Payer « method Cart.Payer.pay
            record Line(int n) {}  « class Cart.Line « field Cart.Line.n
        }
    """,
    "a.kt": """
        const val LIMIT = 3  « constant LIMIT
        fun <T> List<T>.second(): T = this[1]  « function List.second
        enum class Size { SMALL }  « enum Size « enum_member Size.SMALL
        interface Payer {  « interface Payer
            fun pay()  « method Payer.pay
        }
        class Cart {  « class Cart
            companion object {
                fun empty() = Cart()  « method Cart.empty
            }
        }
    """,
    "a.scala": """
        package shop
        trait Monoid[A] { def |+|(a: A): A }  « trait Monoid « method Monoid.|+|
        object Cart {  « class Cart
          val Limit = 3  « constant Cart.Limit
          type Id = Int  « type Cart.Id
          def empty = { val n = 0; n }  « method Cart.empty
        }
    """,
    "a.c": """
        #define LIMIT 3  « constant LIMIT
        #define TWICE(x) ((x) * 2)  « macro TWICE
        typedef struct { int n; } cart;  « struct cart « field cart.n
        typedef struct till { int n; } till_t;  « struct till « struct till_t « field till_t.n
        typedef int (*visit)(void);  « type visit
        static const char *const names[] = {"a"};  « constant names
        int declared(void);
        SHOP_API char *
        label(struct till *t) { const int n = 1; return 0; }  « function label
    """,
    "c.h": """
        #ifndef C_H
        #define C_H
        struct node { int class; int new; };  « struct node « field node.class « field node.new
        static inline int one(void) { return 1; }  « function one
        #endif
    """,
    "cpp.h": """
        namespace shop {
        SHOP_NAMESPACE_BEGIN
        template <class T>
        class SHOP_EXPORT Cart {  « class Cart
         public:
          ~Cart();  « method Cart.~Cart
          const T& first() const SHOP_ATTRIBUTE_LIFETIME_BOUND;  « method Cart.first
          bool operator<(const Cart& o) const { return true; }  « method Cart.operator<
          static constexpr int kLimit = 3;  « constant Cart.kLimit
        };
        int declared();
        }
    """,
    "a.cc": """
        using Id = int;  « type Id
        template <class T> T* Cart<T>::find(int n) { return 0; }  « method Cart.find
        Till::Till() : n_(0) {}  « method Till.Till
        Till::operator bool() const { return true; }  « method Till.operator bool
        TEST(CartTest, StartsEmpty) {}  « function CartTest.StartsEmpty
    """,
    "A.cs": """
        namespace Shop {
            class Cart {  « class Cart
                const int Limit = 3;  « constant Cart.Limit
                int count;  « field Cart.count
                public int Count { get; set; }  « variable Cart.Count
                public int Total<T>() => 1;  « method Cart.Total
            }
            interface IPayer { void Pay(); }  « interface IPayer « method IPayer.Pay
        }
    """,
    "Rakefile": """
        module Shop  « module Shop
          LIMIT = 3  « constant Shop.LIMIT
          class Web::Cart  « class Shop.Web.Cart
            def self.empty; end  « method Shop.Web.Cart.empty
            def paid?; end  « method Shop.Web.Cart.paid?
          end
        end
        def run; end  « function run
    """,
    "a.php": """
        <?php
        namespace Shop;
        trait Pays { abstract function pay(); }  « trait Pays « method Pays.pay
        class Cart {  « class Cart
            const LIMIT = 3;  « constant Cart.LIMIT
            public function total() {}  « method Cart.total
        }
        function run() {}  « function run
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
    "a.lua": """
        local json = require("json")
        local M = {}  « constant M
        M.open = function() local n = 1 end  « function M.open
        function M:close() end  « method M.close
        local function helper() end  « function helper
        local hooks = { on_save = function() end }  « variable hooks « method hooks.on_save
    """,
    "a.ex": """
        defmodule Shop.Cart do  « module Shop.Cart
          @limit 3  « constant Shop.Cart.limit
          @type t :: list  « type Shop.Cart.t
          @spec total(t) :: integer
          def total([]), do: 0  « function Shop.Cart.total
          def total([h | t]) when h > 0, do: h + total(t)
          defmacrop twice(x), do: x  « macro Shop.Cart.twice
        end
    """,
    "A.hs": """
        module Shop where
        data Cart = Cart Int  « type Cart
        total :: [Int] -> Int  « function total
        total [] = 0
        total xs = go xs
          where
            go ys = n  « function total.go
            n = 1
        a <+> b = a  « function <+>
        class Pay a where  « trait Pay
          pay :: a  « method Pay.pay
        instance Pay Cart where
          pay = Cart 1  « method Cart.pay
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
    "a.bats": """
        readonly LIMIT=3  « constant LIMIT
        setup() { local n=1; }  « function setup
        function shop::pay { :; }  « function shop::pay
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
    "a.mm": """
        typedef NS_ENUM(NSInteger, Size) { Small };  « enum Size « enum_member Size.Small
        @protocol Priced <NSObject>  « interface Priced
        - (int)price;  « method Priced.price
        @end
        @interface Cart : NSObject  « class Cart
        @property (copy) NSString *name UI_APPEARANCE_SELECTOR;  « variable Cart.name
        @end
        @implementation Cart (Paying)
        - (void)pay:(int)sum with:(id)card { }  « method Cart.pay
        @end
        static int add(int a) { return a; }  « function add
    """,
    "a.sql": """
        CREATE TABLE IF NOT EXISTS shop.carts (id int);  « struct carts
        -- costs $$
        create view "totals" as select 1;  « struct totals
        CREATE INDEX by_id ON carts (id);  « variable by_id
        CREATE FUNCTION pay(OUT sum int) RETURNS SETOF record AS $x$  « function pay
        BEGIN RAISE NOTICE 'paid'; END;
        $x$ LANGUAGE plpgsql;
        CREATE PROCEDURE tidy(days int) LANGUAGE plpgsql AS $$ BEGIN END $$;  « function tidy
    """,
    "a.vue": """
        <template><p>function é() {}</p></template>
        <script setup lang="ts" generic="T extends Array<string>">
        interface Props { n: number }  « interface Props « field Props.n
        function pay(sum: number) {}  « function pay
        </script>
    """,
    "jsx.vue": """
        <script lang="tsx">
        const Badge = () => <b>1</b>;  « function Badge
        </script>
    """,
    "a.svelte": """
        <script module>export function load() {}</script>  « function load
        <script>
          function pay() {}  « function pay
        </script>
        {#if paid}<p>class Cart {}</p>{/if}
    """,
    "a.rst": """
        =======
        Install  « heading Install
        =======

        # Not a title::

            Nor this
            --------

        Usage  « heading Usage
        ~~~~~
        Text.
    """,
    "a.md": """
        # Install  « heading Install
        ```sh
        # a comment
        ```

        Usage  « heading Usage
        -----
    """,
}
