SAMPLES = {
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
}
