<?php
namespace Shop;
class Cart {
    public function __construct() {
        array_map(function ($n) {
            return $this->share($n);
        }, [0]);
    }
    public function share($n) {
        return intdiv(1, $n);
    }
}
function pay() {
    try {
        new Cart();
    } catch (\Error $cause) {
        throw new \RuntimeException("not paid", 0, $cause);
    }
}
pay();
