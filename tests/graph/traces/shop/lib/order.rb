module Shop
  class Order
    def initialize(parts)
      parts.each do |part|
        [part].each { |n| self.size = n }
      end
    end

    def size=(n)
      valid?(n)
    end

    def valid?(n)
      1 / n
    end

    def self.build
      new([0])
    rescue ZeroDivisionError
      raise "no order"
    end
  end
  Order.build
end
