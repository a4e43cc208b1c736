SAMPLES = {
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
}
