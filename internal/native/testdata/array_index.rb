# Indexing is a test of the class, one of the bounds, and a load.
def subject(list, i) = list[i] + list.size
200.times { method(:subject).call([1, 2, 3], it % 3) }
