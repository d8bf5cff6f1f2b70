# An 8-bit console: a processor that dispatches through a table of messages,
# memory mapped by callable objects, and a picture unit that runs in a Fiber.
class Processor
  CLOCK = 12
  DISPATCH = []

  def self.op(codes, *message) = codes.each { |code| DISPATCH[code] = message }

  op [0xa9], :read_op, :lda, :immediate
  op [0xa5], :read_op, :lda, :zero_page
  op [0xbd], :read_op, :lda, :absolute_x
  op [0xa2], :read_op, :ldx, :immediate
  op [0x65], :read_op, :adc, :zero_page
  op [0x69], :read_op, :adc, :immediate
  op [0x45], :read_op, :eor, :zero_page
  op [0x29], :read_op, :and, :immediate
  op [0xc9], :read_op, :cmp, :immediate
  op [0x85], :write_op, :sta, :zero_page
  op [0x8d], :write_op, :sta, :absolute
  op [0x9d], :write_op, :sta, :absolute_x
  op [0x2a], :register_op, :rol
  op [0x4a], :register_op, :lsr
  op [0xe8], :inx
  op [0xd0], :bne
  op [0x90], :bcc
  op [0x4c], :jmp
  op [0x20], :jsr
  op [0x60], :rts
  op [0x48], :pha
  op [0x68], :pla

  attr_reader :clock, :ram

  def initialize(rom)
    @ram = [0] * 0x800
    @fetch = [nil] * 0x10000
    @store = [nil] * 0x10000
    map(0..0x7ff, @ram, @ram.method(:[]=))
    map(0x8000..0xffff, ->(address) { rom[address - 0x8000] }, nil)
    @a = @x = @carry = @overflow = @nz = @address = @data = @clock = 0
    @sp, @pc = 0xfd, 0x8000
  end

  def map(addresses, peek, poke) = addresses.each { |a| @fetch[a], @store[a] = peek, poke }
  def fetch(address) = @fetch[address][address]
  def store(address, value) = @store[address][address, value]
  def fetch16(address) = fetch(address) + (fetch(address + 1) << 8)

  def run(target)
    begin
      @opcode = fetch(@pc)
      @pc += 1
      send(*DISPATCH[@opcode])
    end while @clock < target
  end

  private

  def read_op(instruction, mode)
    send(mode, true)
    send(instruction)
  end

  def write_op(instruction, mode)
    send(mode, false)
    send(instruction)
    store(@address, @data)
  end

  def register_op(instruction)
    @clock += 2 * CLOCK
    @data = @a
    send(instruction)
    @a = @data
  end

  def immediate(_read)
    @data = fetch(@pc)
    @pc += 1
    @clock += 2 * CLOCK
  end

  def zero_page(read)
    @address = fetch(@pc)
    @pc += 1
    @clock += 3 * CLOCK
    @data = @ram[@address] if read
  end

  def absolute(read, index = 0)
    @address = fetch16(@pc) + index
    @pc += 2
    @clock += 4 * CLOCK
    @data = fetch(@address) if read
  end

  def absolute_x(read) = absolute(read, @x)
  def lda = @nz = @a = @data
  def ldx = @nz = @x = @data
  def sta = @data = @a
  def eor = @nz = @a ^= @data
  def and = @nz = @a &= @data
  def inx = @nz = @x = (@x + 1) & 0xff
  def bne = branch(@nz & 0xff != 0)
  def bcc = branch(@carry == 0)
  def jmp = @pc = fetch16(@pc)
  def pha = push(@a)
  def pla = @nz = @a = pull
  def rts = @pc = (pull | pull << 8) + 1

  def adc
    sum = @a + @data + @carry
    @overflow = ~(@a ^ @data) & (@a ^ sum) & 0x80
    @nz = @a = sum & 0xff
    @carry = sum[8]
  end

  def cmp
    difference = @a - @data
    @nz, @carry = difference & 0xff, 1 - difference[8]
  end

  def rol
    @nz, @carry = (@data << 1 & 0xff) | @carry, @data[7]
    @data = @nz
  end

  def lsr
    @carry = @data[0]
    @nz = @data >>= 1
  end

  def branch(taken)
    offset = fetch(@pc)
    @pc += 1
    @pc += offset < 128 ? offset : offset - 256 if taken
    @clock += (taken ? 3 : 2) * CLOCK
  end

  def jsr
    push((@pc + 1) >> 8)
    push((@pc + 1) & 0xff)
    jmp
  end

  def push(value)
    @ram[0x100 + @sp] = value
    @sp = (@sp - 1) & 0xff
  end

  def pull = @ram[0x100 + (@sp = (@sp + 1) & 0xff)]
end

class PictureUnit
  TILES = (0..3).map { |palette| (0..255).map { |bits| (0..7).map { |i| bits[7 - i] * (palette + 1) } } }

  attr_reader :pixels

  def initialize
    @names = Array.new(0x400) { |i| i * 7 & 0xff }
    @patterns = Array.new(0x800) { |i| (i * 73 ^ i >> 3) & 0xff }
    @colours = (0..31).map { |i| i * 0x010305 }
    @sprites = Array.new(256) { |x| [x.odd?, x % 5 + 16] if x % 37 < 8 }
    @pixels, @shifter, @latched = [], [0] * 16, TILES[0][0]
    @dot = @line = @clock = @target = @cursor = @scroll = @name = @attribute = 0
    @fiber = Fiber.new { loop { frame } }
  end

  def poke(_address, value)
    @names[@cursor] = value
    @cursor = (@cursor + 1) & 0x3ff
  end

  def run(target)
    @target = target
    @fiber.resume
  end

  private

  def tick
    @dot += 1
    Fiber.yield if (@clock += 4) >= @target
  end

  def frame
    @pixels.clear
    0.step(239) do |line|
      @line, @dot = line, 0
      while @dot < 341
        case @dot
        when 0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 128, 136, 144, 152, 160, 168, 176, 184, 192, 200, 208, 216, 224, 232, 240, 248
          @shifter.rotate!(8)
          @shifter[8, 8] = @latched
          @name = @names[(@line >> 3 << 5) + (@dot >> 3)]
          draw
        when 256 then @scroll = (@scroll + 1) & 7
        when 257..340 then @attribute = @line[4] * 2
        else
          @latched = TILES[@attribute + @name[0]][@patterns[@name << 3 | @line & 7]] if @dot & 7 == 5
          draw
        end
        tick
      end
    end
  end

  def draw
    pixel = @shifter[(@dot & 7) + @scroll]
    if (sprite = @sprites[@dot])
      behind, colour = sprite
      pixel = colour if pixel % 4 == 0 || !behind
    end
    @pixels << @colours[pixel]
  end
end

rom = [0xa2, 0, 0xbd, 0, 2, 0x65, 0x10, 0x2a, 0x45, 0x11, 0x85, 0x10, 0x9d, 0, 2, 0x20, 0x18, 0x80, 0xe8, 0xd0, 0xed, 0x4c, 0, 0x80,
       0x48, 0x4a, 0x69, 0x3b, 0x85, 0x11, 0x29, 0x3f, 0xc9, 0x30, 0x90, 3, 0x8d, 7, 0x20, 0x68, 0x60]
cpu = Processor.new(rom)
ppu = PictureUnit.new
cpu.map(0x2007..0x2007, nil, ppu.method(:poke))
sum = 0
1.upto(100 * 240) do |line|
  cpu.run(line * 341 * 4)
  ppu.run(line * 341 * 4)
  sum = (sum * 31 + ppu.pixels.sum) % 1_000_000_007 if line % 240 == 0
end
p sum, cpu.clock, cpu.ram.sum
