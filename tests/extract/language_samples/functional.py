SAMPLES = {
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
}
