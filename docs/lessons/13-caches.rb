# Click the call of value in the listing of show, again and again, to see its cache's history grow.
class Box
  def initialize = @value = 1
  def value = @value
end

def show(box) = puts(box.value)

box = Box.new
show(box)
show(box)
class Box
  def value = @value + 1
end
show(box)
