# frozen_string_literal: true

module Garv
  # Puma says only that workers are not supported. This adds why, and what to do.
  module PumaWithoutFork
    ADVICE = ": workers need fork, which garv lacks. Use single mode (--workers 0), with threads or several processes."

    private

    def unsupported(reason) = super(reason.start_with?("worker mode") ? reason + ADVICE : reason)
  end

  Puma::Launcher.prepend(PumaWithoutFork)
end
