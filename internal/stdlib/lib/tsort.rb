# frozen_string_literal: true

# Sorts a graph so that each node comes after its children, and finds its cycles, by Tarjan's algorithm.
# A class that includes TSort defines tsort_each_node and tsort_each_child.
module TSort
  VERSION = "0.2.0"

  class Cyclic < StandardError; end

  # A depth-first search that keeps its own stack, so that a long chain cannot overflow Ruby's.
  class Search
    Visit = Struct.new(:children, :number, :lowest, :start)

    def initialize(each_child, numbers = {}, path = [])
      @each_child = each_child
      @numbers = numbers # nil once a node's component is complete
      @path = path
    end

    def seen?(node) = @numbers.key?(node)

    def from(root)
      visits = [enter(root)]
      while (visit = visits.last)
        next follow(visits, visit.children.shift) unless visit.children.empty?

        visits.pop
        yield @path.slice!(visit.start..).each { @numbers[it] = nil } if visit.lowest == visit.number
        return visit.lowest if visits.empty?

        visits.last.lowest = [visits.last.lowest, visit.lowest].min
      end
    end

    private

    def enter(node)
      number = @numbers[node] = @numbers.size
      children = []
      @each_child.call(node) { children << it }
      Visit.new(children, number, number, (@path << node).size - 1)
    end

    def follow(visits, child)
      return visits << enter(child) unless seen?(child)

      visits.last.lowest = [visits.last.lowest, @numbers[child]].min if @numbers[child]
    end
  end
  private_constant :Search

  class << self
    def tsort(each_node, each_child) = tsort_each(each_node, each_child).to_a
    def strongly_connected_components(each_node, each_child) = each_strongly_connected_component(each_node, each_child).to_a

    def tsort_each(each_node, each_child)
      return to_enum(__method__, each_node, each_child) unless block_given?

      each_strongly_connected_component(each_node, each_child) do |nodes|
        nodes.size == 1 ? yield(nodes.first) : raise(Cyclic, "topological sort failed: #{nodes.inspect}")
      end
    end

    def each_strongly_connected_component(each_node, each_child, &block)
      return to_enum(__method__, each_node, each_child) unless block

      search = Search.new(each_child)
      each_node.call { search.from(it, &block) unless search.seen?(it) }
      nil
    end

    def each_strongly_connected_component_from(node, each_child, *state, &block)
      block ? Search.new(each_child, *state).from(node, &block) : to_enum(__method__, node, each_child, *state)
    end
  end

  %i[tsort tsort_each strongly_connected_components each_strongly_connected_component].each do |name|
    define_method(name) { |&block| TSort.public_send(name, method(:tsort_each_node), method(:tsort_each_child), &block) }
  end

  def each_strongly_connected_component_from(node, *state, &)
    TSort.each_strongly_connected_component_from(node, method(:tsort_each_child), *state, &)
  end

  def tsort_each_node = raise(NotImplementedError)
  def tsort_each_child(_node) = raise(NotImplementedError)
end
