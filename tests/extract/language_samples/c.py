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
    "macros.hpp": """
        class geo_EXPORT Meter : public Ruler {  « class Meter
            int read() { return 1; }  « method Meter.read
        };
        class DLL(geo, "1") Deprecated [[nodiscard]] Gauge final  « class Gauge
            : public Base<void(int)> {};
        struct GeoApi Point { int x; };  « struct Point « field Point.x
        enum class GEO_PUBLIC Unit : int { Inch };  « enum Unit « enum_member Unit.Inch
        template <class T> class Exported Box Q_DECL_FINAL {};  « class Box
        class Last final {};  « class Last
        void wait() {  « function wait
            struct timeval pause{1, 0};
            for (struct item each : items) {}
        }
    """,
    "qt.hpp": """
        class Panel : public QWidget  « class Panel
        {
            Q_OBJECT
            Q_PROPERTY(int area READ area
                       NOTIFY finished)
            OWN_MACRO(Panel)
        public:
            Q_INVOKABLE int area() const;  « method Panel.area
        public Q_SLOTS:
            void open(const QString& path = {});  « method Panel.open
        private slots:
            void redraw() { emit finished(); }  « method Panel.redraw
        signals:
            void finished();  « method Panel.finished
        };
        UCLASS(Blueprintable, meta = (Name = "Hero"))
        class GAME_API AHero : public AActor  « class AHero
        {
            GENERATED_BODY()
            UPROPERTY(EditAnywhere)
            float Health;  « field AHero.Health
            UFUNCTION(BlueprintCallable)
            void Jump();  « method AHero.Jump
        };
    """,
    "Branches.cs": """
        #if NET
        public class Clock : IAsyncDisposable  « class Clock
        #else
        public class Clock
        #endif
        {
        #if NET
            long Precise() => 1;  « method Clock.Precise
        #elif MONO // old
            long Fair() => 2;  « method Clock.Fair
        #else
            long Coarse() => 3;  « method Clock.Coarse
        #endif
        #if NET
            public void Set(Span<byte> time) {  « method Clock.Set
        #else
            public void Set(byte[] time) {
        #endif
            }
            void Stop() {}  « method Clock.Stop
        }
    """,
}
