# frozen_string_literal: true

module Garv
  # An application that was made on CRuby forks workers once it has 50 tests. Here they run in one process.
  module TestsWithoutFork
    def initialize(size:, with:, **) = super(size: with == :processes ? 1 : size, with:, **)
  end

  ActiveSupport::Testing::ParallelizeExecutor.prepend(TestsWithoutFork)
end
