# frozen_string_literal: true

# Runs commands with pipes to their standard streams.
module Open3
  VERSION = "0.2.1"

  # Commands that have been started, and this side of the pipes to them.
  class Run
    # Each of streams is :in, :out, :err, or %i[out err] for one pipe from both.
    def initialize(streams)
      @pipes = []
      @far_ends = streams.to_h do |stream|
        near, far = stream == :in ? IO.pipe.reverse : IO.pipe
        @pipes << near
        [stream, far]
      end
    end

    def command(args, &)
      *words, options = with_options(args)
      start { [Process.detach(spawn(*words, options.merge(@far_ends)))] }
      finish([*@pipes, @waiters.first], &)
    end

    def pipeline(args, &)
      *commands, options = with_options(args)
      raise ArgumentError, "no commands" if commands.empty?

      start { chain(commands, options.merge(@far_ends)) }
      finish([*@pipes, @waiters], &)
    end

    # Feeds the input while every output is read, since the command may wait on any of them.
    def capture(args)
      *words, options = with_options(args)
      command([*words, options.except(:stdin_data, :binmode)]) do |input, *outputs, waiter|
        @pipes.each(&:binmode) if options[:binmode]
        readers = outputs.map { |output| Thread.new { output.read }.tap { it.report_on_exception = false } }
        feed(input, options[:stdin_data])
        [*readers.map(&:value), waiter.value]
      end
    end

    private

    def with_options(args) = args.last.is_a?(Hash) ? args : [*args, {}]

    def start
      @waiters = yield
    ensure
      @far_ends.each_value(&:close)
      @pipes.each(&:close) unless @waiters
    end

    def finish(result)
      return result unless block_given?

      begin
        yield(*result)
      ensure
        @pipes.each(&:close)
        @waiters.each(&:join)
      end
    end

    def chain(commands, options)
      input = nil
      commands.map.with_index(1) do |command, number|
        *words, own = with_options(command.is_a?(Array) ? command : [command])
        following, output = IO.pipe if number < commands.size
        Process.detach(spawn(*words, options.merge({ in: input, out: output }.compact, own)))
      ensure
        [input, output].compact.each(&:close)
        input = following
      end
    end

    def feed(input, data)
      data.respond_to?(:readpartial) ? IO.copy_stream(data, input) : input.write(data)
    rescue Errno::EPIPE
      nil # the command need not read it all
    ensure
      input.close
    end
  end
  private_constant :Run

  module_function

  def popen2(*args, &) = Run.new(%i[in out]).command(args, &)
  def popen2e(*args, &) = Run.new([:in, %i[out err]]).command(args, &)
  def popen3(*args, &) = Run.new(%i[in out err]).command(args, &)

  def capture2(*args) = Run.new(%i[in out]).capture(args)
  def capture2e(*args) = Run.new([:in, %i[out err]]).capture(args)
  def capture3(*args) = Run.new(%i[in out err]).capture(args)

  def pipeline(*args) = Run.new([]).pipeline(args) { |waiters| waiters.map(&:value) }
  def pipeline_start(*args, &) = Run.new([]).pipeline(args, &).then { block_given? ? it : it.first }
  def pipeline_r(*args, &) = Run.new([:out]).pipeline(args, &)
  def pipeline_w(*args, &) = Run.new([:in]).pipeline(args, &)
  def pipeline_rw(*args, &) = Run.new(%i[in out]).pipeline(args, &)
end
