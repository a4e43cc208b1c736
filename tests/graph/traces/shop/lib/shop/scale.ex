defmodule Shop.Scale do
  def weigh!(items) do
    Enum.map(items, fn n ->
      share(n) + 1
    end) ++ [1]
  end

  defp share(n) do
    div(1, n)
  end
end
