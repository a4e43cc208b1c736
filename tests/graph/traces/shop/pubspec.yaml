name: shop
environment:
  sdk: '>=2.12.0 <4.0.0'
