# shareable_constant_value: literal
A = [1, "a", {b: "c"}]
B = [a, "b#{c}"]
C = a
D::E = {a: b}
# shareable_constant_value: experimental_everything
F = [a]
G += a
# shareable_constant_value: experimental_copy
H = a
