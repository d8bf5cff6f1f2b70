# The hottest iterators, in Ruby. Each stands in for the Go method of its name
# when that is called with a literal block, so that the loop stays in exec and
# the native tier can inline the block. See twin.go.

class Integer
  def times
    i = 0
    while i < self
      yield i
      i += 1
    end
    self
  end

  def upto(last)
    return __original(last) unless __small(last)

    i = self
    while i <= last
      yield i
      i += 1
    end
    self
  end

  def downto(last)
    return __original(last) unless __small(last)

    i = self
    while i >= last
      yield i
      i -= 1
    end
    self
  end
end

class Numeric
  def step(last, stride)
    return __original(last, stride) unless __small(last) && __small(stride) && stride != 0

    i = self
    while stride > 0 ? i <= last : i >= last
      yield i
      i += stride
    end
    self
  end
end

class Range
  def each
    i = __first
    return __original unless i

    last = __last
    while i <= last
      yield i
      i += 1
    end
    self
  end
end

class Array
  def each
    i = 0
    while i < self.length
      yield self[i]
      i += 1
    end
    self
  end

  def each_index
    i = 0
    while i < self.length
      yield i
      i += 1
    end
    self
  end

  def map
    results = __buffer
    i = 0
    while i < self.length
      results << yield(self[i])
      i += 1
    end
    results
  end

  def any?
    i = 0
    while i < self.length
      return true if yield self[i]

      i += 1
    end
    false
  end

  def all?
    i = 0
    while i < self.length
      return false unless yield self[i]

      i += 1
    end
    true
  end
end

module Enumerable
  def each_with_index
    i = -1
    each { |item| yield item, i += 1 }
    self
  end
end

module Kernel
  def loop
    yield while true
  rescue __stop_iteration => e
    __result(e)
  end
end
