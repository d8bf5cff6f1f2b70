# frozen_string_literal: true

# Counts what runs, in the files that are loaded after .setup.
#
#   idle --setup--> suspended <--suspend, resume--> running, and back to idle with result(stop: true)
module Coverage
  MODES = %i[lines oneshot_lines branches methods eval].freeze
  private_constant :MODES

  @state = :idle

  class << self
    def supported?(mode)
      raise TypeError, "wrong argument type #{mode.class} (expected Symbol)" unless mode.is_a?(Symbol)

      MODES.include?(mode)
    end

    attr_reader :state

    def running? = @state == :running

    def setup(options = (plain = true))
      raise "coverage measurement is already setup" unless @state == :idle

      @modes = plain ? nil : modes_in(options)
      prepare(plain || @modes.intersect?(%i[lines oneshot_lines]), *%i[branches methods eval].map { @modes&.include?(it) })
      @state = :suspended
      nil
    end

    def resume
      raise "coverage measurement is not set up yet" if @state == :idle
      raise "coverage measurement is already running" if running?

      @state = :running
      count(true)
    end

    def suspend
      raise "coverage measurement is not running" unless running?

      @state = :suspended
      count(false)
    end

    def start(...)
      setup(...)
      resume
    end

    def peek_result
      raise "coverage measurement is not enabled" if @state == :idle

      counters.reject { |path, *| path.start_with?(__dir__) }.to_h { |path, *counts| [path, report(*counts)] }.freeze
    end

    def result(options = { stop: true, clear: true })
      peek_result.tap do
        stop, clear = to_options(options).values_at(:stop, :clear)
        warn("stop implies clear", uplevel: 3) if stop && !clear
        zero if clear
        next unless stop

        discard
        @state = :idle
      end
    end

    def line_stub(path) = lines_with_code(File.binread(path), path.to_s)

    private

    def to_options(options) = Hash.try_convert(options) || raise(TypeError, "no implicit conversion of #{options.class} into Hash")

    def modes_in(options)
      return MODES - [:oneshot_lines] if options == :all

      options = to_options(options)
      modes = MODES.select { options[it] }
      raise "cannot enable lines and oneshot_lines simultaneously" if modes.first(2) == %i[lines oneshot_lines]

      modes
    end

    def report(lines, oneshot_lines, choices, methods)
      return lines.freeze unless @modes

      id = -1
      branches = choices.to_h do |kind, place, ways|
        [[kind, id += 1, *place], ways.to_h { |way, where, count| [[way, id += 1, *where], count] }]
      end
      calls = methods.each_with_object({}) do |(owner, name, place, count), all|
        all.merge!([owner, name, *place] => count) { |_, earlier, later| earlier + later }
      end
      { lines: lines.freeze, oneshot_lines:, branches:, methods: calls }.slice(*@modes)
    end
  end
end
