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
    "a.ml": """
        let limit = 3  « variable limit
        let rec total cart =  « function total
          let tax = 1 in
          let add a = a + tax in  « function total.add
          add cart
        and size = function _ -> 0  « function size
        let ( >>= ) a f = f a  « function >>=
        let () = ignore limit
        type colour = Red | Mixed of int  « type colour « enum_member colour.Red « enum_member colour.Mixed
        and item = { price : int }  « type item « field item.price
        exception Empty  « type Empty
        external now : unit -> int = "now"  « function now
        module Cart = struct  « module Cart
          let empty = []  « variable Cart.empty
        end
        class till = object method pay = 1 end  « class till « method till.pay
    """,
    "a.mli": """
        type t  « type t
        val empty : t  « variable empty
        val total : t -> int  « function total
        module type Payer = sig  « interface Payer
          val pay : t -> unit  « method Payer.pay
        end
    """,
}
