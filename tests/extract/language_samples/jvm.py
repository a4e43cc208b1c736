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
    "annotated.kt": """
        @Service
        @Profile("live)")
        class Limits {  « class Limits
            fun ceiling() = 1  « method Limits.ceiling
        }

        @Service @Profile("test") class Fake {  « class Fake
            fun floor() = 1  « method Fake.floor
        }

        class Plain  « class Plain
    """,
    "a.groovy": """
        def limit = 3  « variable limit
        interface Payer { void pay() }  « interface Payer « method Payer.pay
        enum Size { SMALL(1), LARGE(2) }  « enum Size « enum_member Size.SMALL « enum_member Size.LARGE
        trait Named  « trait Named
        {
            String name  « field Named.name
        }
        @Subject(
            Cart
        )
        class CartSpec extends Specification {  « class CartSpec
            static final int MOST = 3  « constant CartSpec.MOST
            @Shared def brace = ~/[{]/  « field CartSpec.brace
            CartSpec(int n) {}  « method CartSpec.CartSpec
            def "adds #n items, for $5"() {  « method CartSpec.adds #n items, for $5
                def local = "${items.collect { "}" }}"
                if (local) { run(local) { it } }
            }
            private static <T> List<T> twice(  « method CartSpec.twice
                T item
            ) throws IOException { [item, item] }
        }
    """,
    "build.gradle": """
        dependencies { implementation 'a:b:1' }
        task pack(type: Zip) {  « function pack
            doLast { println 'class Not {' }
        }
        task bare  « function bare
        tasks.register('ship-it', Copy) {  « function ship-it
        }
    """,
    "Jenkinsfile": """
        pipeline {
            stages {
                stage('Unit tests') {  « function Unit tests
                    steps { notify('done') }
                }
            }
        }
        void notify(String text) {}  « function notify
    """,
}
