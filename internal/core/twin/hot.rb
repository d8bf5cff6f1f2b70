# More twins, as in always.rb, for the native tier to inline blocks through.
# Those of Enumerable serve only Array and Range, whose each yields one value.

class Array
  def self.new(size)
    return __original(size) unless __small(size) && size >= 0 && size < 0x100000

    array = __sized(size)
    array.initialize(size) { |i| yield i }
    array
  end

  # rubocop:disable Lint/ReturnInVoidContext, Lint/Void -- Array#initialize returns the array
  def initialize(size)
    return __original(size) unless __small(size) && size >= 0 && size < 0x100000 && __blank

    i = 0
    while i < size
      value = yield i
      i == self.length ? self << value : self[i] = value
      i += 1
    end
    self
  end
  # rubocop:enable Lint/ReturnInVoidContext, Lint/Void

  def reverse_each
    i = self.length
    while (i -= 1) >= 0
      yield self[i]
      i = self.length if i > self.length
    end
    self
  end

  def select
    results = []
    i = -1
    while (i += 1) < self.length
      item = self[i]
      results << item if yield item
    end
    results
  end

  def reject
    results = []
    i = -1
    while (i += 1) < self.length
      item = self[i]
      results << item unless yield item
    end
    results
  end

  def count
    n = 0
    i = -1
    while (i += 1) < self.length
      n += 1 if yield self[i]
    end
    n
  end

  def none?
    i = -1
    while (i += 1) < self.length
      return false if yield self[i]
    end
    true
  end

  def find
    i = -1
    while (i += 1) < self.length
      item = self[i]
      return item if yield item
    end
  end

  def index
    i = -1
    while (i += 1) < self.length
      return i if yield self[i]
    end
  end

  # error is nil while the sum is exact, a Float while it is compensated, and then false.
  def sum
    total = 0
    error = nil
    i = -1
    while (i += 1) < self.length
      value = yield self[i]
      if error.nil? && __integer(value)
        total += value
      elsif __float(value) ? error || error.nil? : error && __exact(value)
        error ||= 0.0
        total *= 1.0
        value *= 1.0
        error += __lost(total, value)
        total += value
      else
        error = false unless __exact(value)
        total += value
      end
    end
    error ? total + error : total
  end
end

class Hash
  def fetch(key)
    absent = /absent/ # an object that no Hash can hold
    value = __fetch(key, absent)
    absent.__identical(value) ? yield(key) : value
  end
end

class Range
  def step(stride)
    i = __first
    return __original(stride) unless i && __small(stride) && stride > 0

    last = __last
    while i <= last
      yield i
      i += stride
    end
    self
  end

  def reverse_each
    first = __first
    return __original unless first

    i = __last
    while i >= first
      yield i
      i -= 1
    end
    self
  end
end

class Numeric
  def step(last)
    return __original(last) unless __small(last)

    i = self
    while i <= last
      yield i
      i += 1
    end
    self
  end
end

class String
  def each_byte
    i = 0
    while i < __bytesize
      yield __byte(i)
      i += 1
    end
    self
  end
end

module Enumerable
  def each_with_object(memo)
    each { |item| yield item, memo }
    memo
  end

  def map
    results = []
    each { |item| results << yield(item) }
    results
  end

  def flat_map
    results = []
    each { |item| __append(results, yield(item)) }
    results
  end

  def filter_map
    results = []
    each do |item|
      value = yield item
      results << value if value
    end
    results
  end

  def select
    results = []
    each { |item| results << item if yield item }
    results
  end

  def reject
    results = []
    each { |item| results << item unless yield item }
    results
  end

  def find
    each { |item| return item if yield item }
    nil
  end

  def any?
    each { |item| return true if yield item }
    false
  end

  def all?
    each { |item| return false unless yield item }
    true
  end

  def none?
    each { |item| return false if yield item }
    true
  end

  def inject
    started = false
    memo = nil
    each do |item|
      memo = started ? yield(memo, item) : item
      started = true
    end
    memo
  end

  def inject(memo) # rubocop:disable Lint/DuplicateMethods -- there is a twin for each count of arguments
    each { |item| memo = yield memo, item }
    memo
  end

  def sum
    total = 0
    error = nil
    each do |item|
      value = yield item
      if error.nil? && __integer(value)
        total += value
      elsif __float(value) ? error || error.nil? : error && __exact(value)
        error ||= 0.0
        total *= 1.0
        value *= 1.0
        error += __lost(total, value)
        total += value
      else
        error = false unless __exact(value)
        total += value
      end
    end
    error ? total + error : total
  end

  def min_by
    found = false
    best = least = nil
    each do |item|
      key = yield item
      next if found && (__integer(key) && __integer(least) ? key >= least : __order(key, least) >= 0)

      found = true
      best = item
      least = key
    end
    best
  end

  def max_by
    found = false
    best = most = nil
    each do |item|
      key = yield item
      next if found && (__integer(key) && __integer(most) ? key <= most : __order(key, most) <= 0)

      found = true
      best = item
      most = key
    end
    best
  end
end

module Comparable
  def <(other)
    order = self <=> other
    (__integer(order) ? order : __sign(order, other)) < 0
  end

  def <=(other)
    order = self <=> other
    (__integer(order) ? order : __sign(order, other)) <= 0
  end

  def >(other)
    order = self <=> other
    (__integer(order) ? order : __sign(order, other)) > 0
  end

  def >=(other)
    order = self <=> other
    (__integer(order) ? order : __sign(order, other)) >= 0
  end
end

module Kernel
  def tap
    yield self
    self
  end

  def then = yield(self)
end
