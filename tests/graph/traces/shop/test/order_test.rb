require "minitest/autorun"
class OrderTest < Minitest::Test
  def test_sum
    assert_equal 1, 2
  end
  define_method("test_it_loads") do
    raise "no"
  end
end
