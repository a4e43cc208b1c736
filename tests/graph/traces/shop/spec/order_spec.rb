RSpec.describe "order" do
  it "loads" do
    require_relative "../lib/order"
  end
end
