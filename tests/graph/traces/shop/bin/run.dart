import 'package:shop/van.dart';
void main() async {
  await drive();
}
