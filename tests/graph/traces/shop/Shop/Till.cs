namespace Shop;
class Till<T> {
  public Till() {
    Func<int> weigh = () => Count().First();
    weigh();
  }
  IEnumerable<int> Count() {
    yield return Total;
  }
  int Total {
    get { return Share<int>(0); }
  }
  int Share<U>(int n) {
    int Divide() {
      return 1 / n;
    }
    return Divide();
  }
}
class Program {
  static async Task Pay() {
    await Task.Yield();
    new Till<int>();
  }
  static async Task Main() {
    try { await Pay(); }
    catch (Exception cause) { throw new Exception("not paid", cause); }
  }
}
