# Make the page of garv explore --jit, and press the right arrow to see each unit fail and be replaced.
class Cart
  def initialize(prices) = @prices = prices
  def tax(price) = price / 10

  def total
    sum = 0
    @prices.each { |price| sum += price + tax(price) }
    sum
  end
end

def check_out(cart)
  3000.times { cart.total }
  puts cart.total
end

check_out(Cart.new([100, 250, 30]))
check_out(Cart.new([100, 2.5]))
class Cart
  def tax(price) = price / 5
end
check_out(Cart.new([100, 250, 30]))
