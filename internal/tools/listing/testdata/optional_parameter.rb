def foo
  "foo"
end

def bar(str = foo)
  p str
end

bar()
