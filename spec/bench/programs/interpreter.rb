# A small language three ways: a tree of node objects, pattern matching on arrays, and closures.
require "strscan"

Token = Struct.new(:kind, :text)

def tokenize(source)
  scanner, tokens = StringScanner.new(source), []
  until scanner.eos?
    if scanner.skip(/\s+/) then next
    elsif (text = scanner.scan(/\d+/)) then tokens << Token.new(:number, text)
    elsif (text = scanner.scan(/[()]/)) then tokens << Token.new(text.to_sym, text)
    else tokens << Token.new(:name, scanner.scan(/[^\s()]+/))
    end
  end
  tokens
end

def parse(tokens)
  case (token = tokens.shift).kind
  when :number then token.text.to_i
  when :name then token.text.to_sym
  else [].tap { |list| list << parse(tokens) until tokens.first.kind == :")" && tokens.shift }
  end
end

class Scope
  def initialize(values = {}, parent: nil)
    @values, @parent = values, parent
  end

  def [](name) = @values.fetch(name) { @parent[name] }

  def []=(name, value)
    @values[name] = value
  end
end

class Node
  @@visits = 0
  def self.visits = @@visits
  def evaluate(_scope) = @@visits += 1

  def self.define(*fields, &body)
    Class.new(self) do
      attr_reader(*fields)

      define_method(:initialize) { |*values| fields.zip(values) { |field, value| instance_variable_set(:"@#{field}", value) } }
      class_eval(&body)
    end
  end
end

Literal = Node.define(:value) { def evaluate(_scope) = value }
Variable = Node.define(:name) { def evaluate(scope) = scope[name] }
Assign = Node.define(:name, :value) { def evaluate(scope) = scope[name] = value.evaluate(scope) }
Branch = Node.define(:test, :yes, :no) { def evaluate(scope) = (test.evaluate(scope) ? yes : no).evaluate(scope) }
Sequence = Node.define(:steps) { def evaluate(scope) = steps.map { |step| step.evaluate(scope) }.last }
Repeat = Node.define(:test, :body) { def evaluate(scope) = (body.evaluate(scope) while test.evaluate(scope)) }
Function = Node.define(:name, :body) { def evaluate(scope) = ->(value) { body.evaluate(Scope.new({ name => value }, parent: scope)) } }
Call = Node.define(:callee, :argument) { def evaluate(scope) = super && callee.evaluate(scope).call(argument.evaluate(scope)) }
OPERATORS = %i[+ - * % < ==].to_h do |operator|
  [operator, Node.define(:left, :right) { define_method(:evaluate) { |scope| left.evaluate(scope).public_send(operator, right.evaluate(scope)) } }]
end

def build(form)
  case form
  in Integer then Literal.new(form)
  in Symbol then Variable.new(form)
  in [:set, name, value] then Assign.new(name, build(value))
  in [:if, *parts] then Branch.new(*parts.map { build(it) })
  in [:do, *steps] then Sequence.new(steps.map { build(it) })
  in [:while, test, body] then Repeat.new(build(test), build(body))
  in [:fn, name, body] then Function.new(name, build(body))
  in [operator, left, right] then OPERATORS.fetch(operator).new(build(left), build(right))
  in [callee, argument] then Call.new(build(callee), build(argument))
  end
end

def walk(form, scope)
  case form
  in Integer then form
  in Symbol then scope[form]
  in [:set, name, value] then scope[name] = walk(value, scope)
  in [:if, test, yes, no] then walk(walk(test, scope) ? yes : no, scope)
  in [:do, *steps] then steps.inject(nil) { |_, step| walk(step, scope) }
  in [:while, test, body] then walk(body, scope) while walk(test, scope)
  in [:fn, name, body] then ->(value) { walk(body, Scope.new({ name => value }, parent: scope)) }
  in [Symbol => operator, left, right] then walk(left, scope).send(operator, walk(right, scope))
  in [callee, argument] then walk(callee, scope).(walk(argument, scope))
  end
end

def close(form)
  return form.is_a?(Symbol) ? ->(scope) { scope[form] } : proc { form } unless form.is_a?(Array)

  head, *rest = form
  a, b, c = parts = rest.map { |part| close(part) }
  case head
  when :set then ->(scope) { scope[rest[0]] = b[scope] }
  when :if then ->(scope) { a[scope] ? b[scope] : c[scope] }
  when :do then ->(scope) { parts.map { |part| part[scope] }[-1] }
  when :while then ->(scope) { b[scope] while a[scope] }
  when :fn then ->(scope) { ->(value) { b[Scope.new({ rest[0] => value }, parent: scope)] } }
  when *OPERATORS.keys then ->(scope) { a[scope].__send__(head, b[scope]) }
  else ->(scope) { scope[head][a[scope]] }
  end
end

SOURCE = <<~LISP
  (do (set fib (fn n (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))))
      (set i 0) (set sum 0)
      (while (< i 100000) (do (set sum (% (+ (* sum 3) (if (== (% i 3) 0) i 1)) 99991)) (set i (+ i 1))))
      (+ sum (fib 23)))
LISP
form = Array.new(1000) { parse(tokenize(SOURCE)) }.last
p build(form).evaluate(Scope.new), Node.visits, walk(form, Scope.new), close(form).call(Scope.new)
