ExUnit.start(seed: 0)
defmodule ScaleTest do
  use ExUnit.Case
  test "weighs all" do
    assert Shop.Scale.weigh!([0])
  end
  test "adds" do
    assert 1 == 2
  end
end
