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
    "a.lua": """
        local json = require("json")
        local M = {}  « constant M
        M.open = function() local n = 1 end  « function M.open
        function M:close() end  « method M.close
        local function helper() end  « function helper
        local hooks = { on_save = function() end }  « variable hooks « method hooks.on_save
    """,
    "a.bats": """
        readonly LIMIT=3  « constant LIMIT
        setup() { local n=1; }  « function setup
        function shop::pay { :; }  « function shop::pay
    """,
    "a.ps1": """
        function global:Get-Total($cart) { $cart | Measure-Object }  « function Get-Total
        FILTER only-paid { $_ }  « function only-paid
        class Cart : Base {  « class Cart
            [int]$Size = 1  « field Cart.Size
            Cart() {}  « method Cart.Cart
            static [void] Add([int]$item) {}  « method Cart.Add
        }
        enum Colour { Red }  « enum Colour « enum_member Colour.Red
        Describe 'a' { Context 'b' { It 'c' {
            Function New-Stub {}  « function New-Stub
        } } }
    """,
    "a.R": r"""
        LIMIT <- 3  « constant LIMIT
        total <- function(cart) {  « function total
          add = \(a, b) a + b  « function total.add
          tryCatch(sum(cart), error = function(e) 0)
        }
        print.cart <- function(x) x  « function print.cart
        `%+%` <- function(a, b) a  « function %+%
        "size<-" <- function(x, value) x  « function size<-
        Cart <- R6::R6Class("Cart", public = list(  « class Cart
          items = NULL,  « field Cart.items
          add = function(item) self  « method Cart.add
        ))
        setClass("Bill", slots = c(due = "numeric"))  « class Bill « field Bill.due
        setGeneric("pay", function(x) standardGeneric("pay"))  « function pay
        setMethod("pay", "Bill", function(x) x)  « function pay
    """,
    "a.pl": """
        sub usage { 1 }  « function usage
        package Shop::Cart;  « module Shop.Cart
        use constant LIMIT => 3;  « constant Shop.Cart.LIMIT
        use constant { LOW => 1, HIGH => 2 };  « constant Shop.Cart.LOW « constant Shop.Cart.HIGH
        our $VERSION = 1;  « constant Shop.Cart.VERSION
        has 'items' => (is => 'ro');  « field Shop.Cart.items
        sub total { my $sum = 0 }  « function Shop.Cart.total
        {
            package Shop::Item;  « module Shop.Item
            sub price { 1 }  « function Shop.Item.price
        }
        *sum = sub { 1 };  « function Shop.Cart.sum
        package Shop::Bill;  « module Shop.Bill
        sub declared;
        sub Shop::Till::open { 1 }  « function Shop.Till.open
        sub pay { 1 }  « function Shop.Bill.pay
    """,
    "a.jl": """
        module Shop  « module Shop
        const LIMIT = 3  « constant Shop.LIMIT
        abstract type Holder end  « type Shop.Holder
        mutable struct Cart{T} <: Holder  « struct Shop.Cart
            items::Vector{T}  « field Shop.Cart.items
            Cart{T}() where {T} = new([])  « method Shop.Cart.Cart
        end
        function total end  « function Shop.total
        function total(cart::Cart{T})::Int where T  « function Shop.total
            sum = 0
            seen[1] = 2
        end
        @inline total(n::Int) = n  « function Shop.total
        Base.length(cart::Cart) = 1  « function Shop.Base.length
        Base.:(==)(a::Cart, b::Cart) = true  « function Shop.Base.==
        empty!(cart) = cart  « function Shop.empty!
        macro twice(x) end  « macro Shop.twice
        @enum Colour red green=2  « enum Shop.Colour « enum_member Shop.Colour.red « enum_member Shop.Colour.green
        end
    """,
}
