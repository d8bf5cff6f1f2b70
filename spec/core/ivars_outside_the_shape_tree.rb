# Objects with very many, or very varied, instance variables behave like any other.
class Wide
  attr_accessor :first, :last
  def sum = @first + @v7
  def bump = @count = (@count || 0) + 1
  def set? = defined?(@extra)
end

wide = Wide.new
wide.first = 1
600.times { wide.instance_variable_set("@v#{it}", it) }
wide.last = :z
plain = Wide.new
plain.first = 2
plain.instance_variable_set(:@v7, 5)
p Array.new(3000) { wide.sum + plain.sum }.uniq
3000.times { [wide, plain].each(&:bump) }
p wide.bump, plain.bump, wide.set?, wide.instance_variables.values_at(0, 1, 600, 601, 602)

copy = wide.dup
(0...600).each { wide.remove_instance_variable("@v#{it}") unless it % 200 == 7 }
wide.instance_variable_set(:@v0, :again)
p wide.instance_variables, wide.sum, wide.last, copy.instance_variables.size, copy.sum
p Marshal.load(Marshal.dump(copy)).instance_variable_get(:@v599)
p((wide.remove_instance_variable(:@v1) rescue $!.class), (wide.freeze.bump rescue $!.class))

random = Random.new(1)
names = Array.new(14) { :"@f#{it}" }
Point = Struct.new(:x, :y)
[-> { Wide.new }, -> { Point.new(1, 2) }, -> { +"text" }].each do |make|
  p(Array.new(500) do
    object = make.call
    model = {}
    names.sample(8, random:).each { object.instance_variable_set(it, model[it] = random.rand(9)) }
    model.keys.sample(5, random:).each { model.delete(it) && object.remove_instance_variable(it) }
    [object.instance_variables.map { [it, object.instance_variable_get(it)] } == model.to_a, object.respond_to?(:y) && object.y]
  end.uniq)
end
