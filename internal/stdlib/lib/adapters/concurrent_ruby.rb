# frozen_string_literal: true

# concurrent-ruby chooses its locks and collections by engine, and for an unknown one takes a lock that is not
# reentrant. What it assumes of CRuby holds here too: one thread runs at a time, and a core method is atomic.
module Concurrent
  def self.on_cruby? = true
end
