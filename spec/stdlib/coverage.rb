require "coverage"
require "tmpdir"

SOURCE = <<~'RUBY'
  class Shop
    def price(n)
      if n > 2
        :many
      elsif n == 2
      else
        :one
      end
    end

    def kind(v)
      x = v&.size
      x = 0 unless x
      x += 1 while x < 3
      until x > 3 do x += 1 end
      unless v then 1 else 2 end
      case v
      when "a" then 1
      when nil
      end
      case
      when v then 1
      else 2
      end
      case v
      in String then x > 1 ? :long : :short
      in nil
      end
    ensure
      v ? 1 : 2
    end

    def unused = nil
    define_method(:made) { |a| a }
    def self.open = new
  end

  shop = Shop.open
  [1, 2, 3, 3].each { shop.price(it) }
  ["a", nil, "bcd"].each { shop.kind(it) }
  shop.made(1)
RUBY

Dir.mktmpdir do |dir|
  File.write(path = File.join(File.realpath(dir), "shop.rb"), SOURCE)
  p Coverage.line_stub(path)
  Coverage.start(:all)
  load path
  result = Coverage.peek_result[path]
  p result[:lines]
  result[:branches].each { p it }
  result[:methods].sort_by { |key, _| key[2] }.each { p it }
  Coverage.suspend
  Shop.new.unused
  Coverage.resume
  Shop.new.price(1)
  p Coverage.result(stop: false, clear: true)[path][:lines].values_at(2, 32), Coverage.result[path][:lines].compact.uniq

  Object.send(:remove_const, :Shop)
  Coverage.start(oneshot_lines: true)
  load path
  p Coverage.result[path][:oneshot_lines].uniq.first(20), Coverage.running?
end
%i[result suspend resume].each { Coverage.send(it) rescue puts $!.message }
