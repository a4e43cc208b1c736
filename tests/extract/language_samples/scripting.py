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
}
