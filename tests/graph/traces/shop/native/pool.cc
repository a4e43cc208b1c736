#include <cstdlib>
#include <thread>
namespace shop {
template <typename T> struct Pool {
  T *slots = new T[2];
  ~Pool() { delete[] slots; }
  T operator[](int n) const { return slots[n]; }
};
}
static int count;
static void bump() { count++; }
static int peek(int n) {
  shop::Pool<int> pool;
  auto read = [&](int at) { return pool[at]; };
  return read(n);
}
int main(int argc, char **argv) {
  std::thread other(bump);
  bump();
  other.join();
  if (argc == 2) return malloc(7) == nullptr;
  if (argc == 3) return 1 / (argc - 3);
  return peek(2);
}
