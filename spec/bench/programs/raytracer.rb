# A ray tracer on small immutable objects: a class, a Struct and a Data.
class Vec
  attr_reader :x, :y, :z

  def initialize(x, y, z)
    @x, @y, @z = x, y, z
  end

  def +(other) = Vec.new(x + other.x, y + other.y, z + other.z)
  def -(other) = Vec.new(x - other.x, y - other.y, z - other.z)
  def -@ = self * -1
  def *(other) = other.is_a?(Vec) ? Vec.new(x * other.x, y * other.y, z * other.z) : Vec.new(x * other, y * other, z * other)
  def dot(other) = x * other.x + y * other.y + z * other.z
  def unit = self * (1.0 / Math.sqrt(dot(self)))
  def to_a = [x, y, z]
end

Ray = Struct.new(:origin, :direction) { def at(distance) = origin + direction * distance }
Hit = Struct.new(:distance, :shape)
Material = Data.define(:colour, :shine, :mirror)

class Shape
  attr_reader :material

  def initialize(colour:, shine: 20, mirror: 0.0)
    @material = Material.new(colour:, shine:, mirror:)
  end

  def colour_at(_point) = material.colour
end

class Sphere < Shape
  def initialize(centre, radius, **surface)
    super(**surface)
    @centre, @radius = centre, radius
  end

  def normal(point) = (point - @centre).unit

  def intersect(ray)
    offset = ray.origin - @centre
    b = offset.dot(ray.direction)
    discriminant = b**2 - offset.dot(offset) + @radius**2
    return if discriminant.negative?

    distance = -b - Math.sqrt(discriminant)
    Hit.new(distance, self) if distance > 1e-6
  end
end

class Floor < Shape
  UP = Vec.new(0.0, 1.0, 0.0)

  def normal(_point) = UP
  def colour_at(point) = (point.x.floor + point.z.floor).even? ? super : super * 0.3

  def intersect(ray)
    distance = -ray.origin.y / ray.direction.y
    Hit.new(distance, self) if distance.finite? && distance > 1e-6
  end
end

class Scene
  SKY = Vec.new(0.2, 0.3, 0.5)

  def initialize(shapes, lights)
    @shapes, @lights = shapes, lights
  end

  def trace(ray, depth: 3)
    hit = @shapes.filter_map { |shape| shape.intersect(ray) }.min_by(&:distance)
    return SKY unless hit

    point, material = ray.at(hit.distance), hit.shape.material
    normal = hit.shape.normal(point)
    bounce = ray.direction - normal * (2 * normal.dot(ray.direction))
    colour = @lights.reduce(SKY * 0.1) do |sum, light|
      towards = Ray.new(point, (light - point).unit)
      next sum if @shapes.any? { |shape| shape.intersect(towards) }

      sum + hit.shape.colour_at(point) * ([normal.dot(towards.direction), 0.0].max * 0.6 + [bounce.dot(towards.direction), 0].max**material.shine)
    end
    depth.zero? || material.mirror.zero? ? colour : colour + trace(Ray.new(point, bounce), depth: depth - 1) * material.mirror
  end
end

shapes = Array.new(6) { |i| Sphere.new(Vec.new(i * 1.3 - 3.2, 0.6, 4.0 + i % 3), 0.6, colour: Vec.new(i / 6.0, 0.5, 1 - i / 6.0), mirror: i % 2 * 0.5) }
scene = Scene.new(shapes << Floor.new(colour: Vec.new(0.9, 0.9, 0.8), mirror: 0.2), [Vec.new(-4.0, 6.0, 0.0), Vec.new(5.0, 4.0, 1.0)])
eye = Vec.new(0.01, 1.2, 0.0)
image = (0...270).flat_map do |y|
  (0...360).map { |x| scene.trace(Ray.new(eye, Vec.new(x / 270.0 - 0.667, 0.401 - y / 270.0, 1.0).unit)).to_a.map { |c| (c.clamp(0.0, 1.0) * 255).to_i } }
end
p image.transpose.map { |channel| channel.sum / 1000 }
