class Van {
  Van.loaded() {
    [1].forEach((n) {
      weight = n;
    });
  }
  set weight(int n) {
    throw StateError('full');
  }
}
Future<void> drive() async {
  await null;
  Van.loaded();
}
