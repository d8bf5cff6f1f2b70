# frozen_string_literal: true

# For web-console, which is in the Gemfile of a new Rails application. The gem has no code for an unknown engine.
module Skiptrace
  REMEMBERED = 200
  # The scopes of the latest exceptions. In an instance variable, one would keep its exception from being dumped.
  SCOPES = {}.compare_by_identity

  def self.current_bindings = raise(NotImplementedError, "garv cannot give the bindings of callers: write console(binding)")

  TracePoint.trace(:raise) do |event|
    SCOPES[event.raised_exception] ||= [event.binding || TOPLEVEL_BINDING]
    SCOPES.shift while SCOPES.size > REMEMBERED
  end
end

class Exception
  def bindings = Skiptrace::SCOPES.fetch(self, [])
end
