# Jump to an "Outer variable": the evaluated text reaches secret through the Binding's environment.
def vault
  secret = 20
  binding
end

scope = vault
eval("secret += 1", scope)
puts eval("secret * 2", scope)
