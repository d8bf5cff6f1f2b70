//go:build declarations

// This file declares the instructions, in the order of their opcodes. It is
// read by internal/gen and never compiled.
//
// A comment starts with the name in YARV and ends with Ruby code that compiles
// to the instruction. Parameters of the four types below are popped, deepest
// first, and results are pushed; other parameters are operands.

package insns

type (
	Value  any // one value
	Values any // as many as the Count operand says
	Args   any // the arguments of the Call operand
	Rest   any // one value if bit 0 of the Number operand is set
)

// nop does nothing. It gives a catch table or an event an address to point at.
//
//	begin; work; rescue; end
func nop()

// getlocal pushes a local variable. Its operands say which slot holds that, and
// how many scopes further out.
//
//	x = 1; tap { tap { x } }
func getLocal(slot Local, level Level) (val Value)

// setlocal pops a value into a local variable. Its operands say which slot
// holds that, and how many scopes further out.
//
//	x = 1; tap { tap { x = 2 } }
func setLocal(slot Local, level Level, val Value)

// getblockparam reads a &block parameter, turning the block into a Proc on
// first use.
//
//	def keep(&block) = block
func getBlockParam(slot Local, level Level) (val Value)

// setblockparam writes a &block parameter, and notes that it no longer stands
// for the block.
//
//	def reset(&block) = (block = nil)
func setBlockParam(slot Local, level Level, val Value)

// getblockparamproxy reads a &block parameter that is only called, tested or
// passed on, so that no Proc need be made.
//
//	def run(&block) = block.call
func getBlockParamProxy(slot Local, level Level) (val Value)

// getspecial reads a frame-local variable. With kind 0, key picks $_ (0), $~
// (1) or a flip-flop's state; otherwise kind is a group number of the last
// match times 2, or one of the characters & ` ' + times 2 plus 1.
//
//	p $1
func getSpecial(key, kind Number) (val Value)

// setspecial writes a frame-local variable, such as the state of a flip-flop.
//
//	p 1 if start..stop
func setSpecial(key Number, val Value)

// getinstancevariable reads an instance variable of self.
//
//	p @size
func getInstanceVariable(name Name, cache Cache) (val Value)

// setinstancevariable writes an instance variable of self.
//
//	@size = 1
func setInstanceVariable(name Name, cache Cache, val Value)

// getclassvariable reads a class variable of the enclosing class.
//
//	p @@count
func getClassVariable(name Name, cache Cache) (val Value)

// setclassvariable writes a class variable of the enclosing class.
//
//	@@count = 1
func setClassVariable(name Name, cache Cache, val Value)

// opt_getconstant_path looks up a whole constant path, and remembers the answer
// until one of its names is defined again.
//
//	p File::SEPARATOR
func optGetConstantPath(path Path) (val Value)

// getconstant looks up one constant in the class or module that it pops. Given
// nil and true instead, it looks in the modules around the code.
//
//	p self::LIMIT
func getConstant(name Name, scope, lexical Value) (val Value)

// setconstant pops a class or module and a value, and defines a constant there.
//
//	LIMIT = 1
func setConstant(name Name, val, scope Value)

// getglobal reads a global variable.
//
//	p $stdout
func getGlobal(name Name) (val Value)

// setglobal writes a global variable.
//
//	$debug = true
func setGlobal(name Name, val Value)

// putnil pushes nil.
//
//	p nil
func putNil() (val Value)

// putself pushes self, which is also the receiver of a call that names none.
//
//	p self
func putSelf() (val Value)

// putobject pushes a frozen object that was known at compile time.
//
//	p 42
func putObject(literal Literal) (val Value)

// putspecialobject pushes the VM's helper object (1), the class that def
// defines in (2) or the one that constants go in (3).
//
//	LIMIT = 1
func putSpecialObject(which Number) (val Value)

// putstring pushes a new copy of a string.
//
//	# frozen_string_literal: false
//	p "text"
func putString(literal Literal) (val Value)

// putchilledstring pushes a new copy of a string, marked so that changing it
// can give a deprecation warning.
//
//	p "text"
func putChilledString(literal Literal) (val Value)

// concatstrings joins n strings into a new one.
//
//	p "a#{b}"
func concatStrings(n Count, parts Values) (val Value)

// anytostring ends one #{} of a string. It keeps what to_s gave if that is a
// String, and otherwise describes the object as Kernel#to_s would.
//
//	p "a#{b}"
func anyToString(obj, str Value) (val Value)

// toregexp joins n strings and compiles them as a Regexp.
//
//	p(/a#{b}/)
func toRegexp(options Number, n Count, parts Values) (val Value)

// intern turns a String into a Symbol.
//
//	p :"a#{b}"
func intern(str Value) (sym Value)

// newarray makes an Array of n values.
//
//	p [a, b]
func newArray(n Count, items Values) (val Value)

// pushtoarraykwsplat appends the Hash on top to the Array below it, unless the
// Hash is empty.
//
//	p [*a, **b]
func pushToArrayKwSplat(array, hash Value) (val Value)

// duparray pushes a new copy of an Array of literals.
//
//	p [1, 2]
func dupArray(literal Literal) (val Value)

// duphash pushes a new copy of a Hash of literals.
//
//	p({a: 1})
func dupHash(literal Literal) (val Value)

// expandarray spreads an array for a multiple assignment, with its first
// element on top. Flag 1 also pushes what remains as an Array; flag 2 takes the
// n elements from the end, and leaves the remainder on top.
//
//	a, b = pair
func expandArray(n Count, flags Number, array Value) (rest Rest, items Values)

// concatarray joins two values, each converted with to_a, into a new Array.
//
//	case a when *b, *c then 1 end
//	d[*b, *c], e = 1
func concatArray(left, right Value) (val Value)

// concattoarray appends the elements of the top value, converted with to_a, to
// the Array below it.
//
//	p [*a, *b]
func concatToArray(array, more Value) (val Value)

// pushtoarray appends the top n values to the Array below them.
//
//	p [*a, b]
func pushToArray(n Count, array Value, items Values) (val Value)

// splatarray converts the operand of a * to an Array with to_a, and copies the
// result if its own operand is true.
//
//	p(*a)
func splatArray(fresh Literal, obj Value) (array Value)

// splatkw converts a ** argument with to_hash before the block argument above
// it is converted.
//
//	p(1, **a, &@b)
func splatKw(hash, block Value) (converted, kept Value)

// newhash makes a Hash of n values, which are keys and values in turn.
//
//	p({a: b})
func newHash(n Count, pairs Values) (val Value)

// newrange makes a Range.
//
//	p a..b
func newRange(exclusive Number, low, high Value) (val Value)

// pop discards the top value.
//
//	a; b
func pop(val Value)

// dup copies the top value, so an assignment can also serve as a result.
//
//	p(x = 1)
func dup(top Value) (kept, copied Value)

// dupn copies the top n values.
//
//	a[0] += 1
func dupN(n Count, top Values) (kept, copied Values)

// swap exchanges the top two values.
//
//	p(a::B = 1)
func swap(a, b Value) (b_, a_ Value)

// opt_reverse reverses the order of the top n values.
//
//	@a, @b, @c = x, y, z; nil
func optReverse(n Count, top Values) (reversed Values)

// topn copies the value that lies n below the top.
//
//	case a when b then 1 end
func topN(n Count, val Value, above Values) (val_ Value, above_ Values, copied Value)

// setn overwrites the value that lies n below the top with the top one.
//
//	p(a.b = 1)
func setN(n Count, old Value, above Values) (top Value, above_ Values)

// adjuststack discards n values.
//
//	p(a[0] ||= 1)
func adjustStack(n Count, top Values)

// defined carries out defined?. It pushes a description if the named thing is
// defined, and nil if not.
//
//	p defined?(String)
func defined(kind Number, name, answer Literal, obj Value) (val Value)

// definedivar carries out defined?(@name). It pushes a description if self has
// the instance variable, and nil if not.
//
//	p defined?(@size)
func definedIvar(name Name, cache Cache, answer Literal) (val Value)

// checkmatch tests pattern === target for when (2) or rescue (3), or just
// pattern's truth (1). Adding 4 tries each element of an array of patterns.
//
//	begin; a; rescue IOError; end
func checkMatch(flags Number, target, pattern Value) (result Value)

// checkkeyword tells whether the caller gave an optional keyword, so that its
// default can be skipped.
//
//	def pad(width: default) = width
func checkKeyword(bits Local, index Number) (given Value)

// checktype tells whether a value is a String, an Array or a Hash, without
// calling a method.
//
//	a in [b]
func checkType(kind Number, val Value) (result Value)

// defineclass opens a class, a module or a singleton class, making it if need
// be, and runs its body.
//
//	class Point; end
func defineClass(name Name, body Child, flags Number, scope, superclass Value) (val Value)

// definemethod defines a method in the class that the code is written in, or in
// the one that class_eval or instance_eval has put in its place.
//
//	def area = 1
func defineMethod(name Name, body Child)

// definesmethod pops an object, and defines a method in its singleton class,
// for that object alone.
//
//	def self.area = 1
func defineSMethod(name Name, body Child, obj Value)

// send calls a method, with a block or a block argument if there is one.
//
//	3.times { }
func send(call Call, block Child, recv Value, args Args) (val Value)

// sendforward calls a method with the arguments that this one received as
// "...".
//
//	def log(...) = puts(...)
func sendForward(call Call, block Child, recv Value, args Args) (val Value)

// opt_send_without_block calls a method with no block.
//
//	puts 1
func optSendWithoutBlock(call Call, recv Value, args Args) (val Value)

// opt_new allocates an object for the call of initialize that follows. If new
// is not Class#new, it changes nothing and jumps to a plain call.
//
//	Object.new
func optNew(call Call, fallback Target, slot, class Value, args Args) (obj, recv Value, args_ Args)

// objtostring calls to_s for a #{} in a string, unless the value is already a
// String.
//
//	p "a#{b}"
func objToString(call Call, obj Value) (val Value)

// opt_ary_freeze pushes a frozen Array without copying it, unless Array#freeze
// is redefined.
//
//	p [1, 2].freeze
func optAryFreeze(literal Literal, call Call) (val Value)

// opt_hash_freeze pushes a frozen Hash without copying it, unless Hash#freeze
// is redefined.
//
//	p({a: 1}.freeze)
func optHashFreeze(literal Literal, call Call) (val Value)

// opt_str_freeze pushes a frozen String without copying it, unless
// String#freeze is redefined.
//
//	p "text".freeze
func optStrFreeze(literal Literal, call Call) (val Value)

// opt_nil_p answers nil? at once, unless it is redefined.
//
//	p a.nil?
func optNilP(call Call, recv Value) (val Value)

// opt_str_uminus pushes a frozen String without copying it, unless String#-@ is
// redefined.
//
//	p(-"text")
func optStrUMinus(literal Literal, call Call) (val Value)

// opt_duparray_send answers include? for an Array of literals without copying
// it, unless the method is redefined.
//
//	p [1, 2].include?(@a)
func optDupArraySend(literal Literal, method Name, n Count, args Values) (val Value)

// opt_newarray_send answers max, min, hash, pack or include? without making the
// Array, unless the method is redefined. The method's arguments are the last of
// the n values.
//
//	p [a, b].max
func optNewArraySend(n Count, method Number, items Values) (val Value)

// invokesuper calls the next method of the same name among the ancestors.
//
//	def area = super
func invokeSuper(call Call, block Child, recv Value, args Args) (val Value)

// invokesuperforward calls super with the arguments that this method received
// as "...".
//
//	def area(...) = super
func invokeSuperForward(call Call, block Child, recv Value, args Args) (val Value)

// invokeblock yields to the method's block.
//
//	def each = yield 1
func invokeBlock(call Call, args Args) (val Value)

// leave ends the running frame, and returns the top value to its caller.
//
//	1
func leave(val Value)

// throw leaves through the catch tables: return (1), break (2), next (3), retry
// (4) or redo (5). State 0 resumes the exit that a rescue or ensure clause
// interrupted.
//
//	loop { break }
func throw(state Number, val Value)

// jump goes on at another instruction.
//
//	b while a
func jump(to Target)

// branchif pops a value, and jumps unless that is nil or false.
//
//	p(a || b)
func branchIf(to Target, val Value)

// branchunless pops a value, and jumps if that is nil or false.
//
//	p(a && b)
func branchUnless(to Target, val Value)

// branchnil pops a value, and jumps if that is nil.
//
//	p a&.b
func branchNil(to Target, val Value)

// once runs a piece of code the first time, and pushes that result ever after.
//
//	p(/a#{b}/o)
func once(body Child, cache Cache) (val Value)

// opt_case_dispatch jumps straight to the when clause for key. If key is not a
// plain literal or === is redefined, it goes on to the tests that follow.
//
//	case a when 1 then b end
func optCaseDispatch(table Cases, otherwise Target, key Value)

// opt_plus computes + at once for numbers, strings and arrays. For anything
// else, or once the method is redefined, it calls the method.
//
//	p a + b
func optPlus(call Call, recv, arg Value) (val Value)

// opt_minus computes - at once for numbers. For anything else, or once the
// method is redefined, it calls the method.
//
//	p a - b
func optMinus(call Call, recv, arg Value) (val Value)

// opt_mult computes * at once for numbers. For anything else, or once the
// method is redefined, it calls the method.
//
//	p a * b
func optMult(call Call, recv, arg Value) (val Value)

// opt_div computes / at once for numbers. For anything else, or once the method
// is redefined, it calls the method.
//
//	p a / b
func optDiv(call Call, recv, arg Value) (val Value)

// opt_mod computes % at once for numbers. For anything else, or once the method
// is redefined, it calls the method.
//
//	p a % b
func optMod(call Call, recv, arg Value) (val Value)

// opt_eq computes == at once for numbers, strings and symbols. For anything
// else, or once the method is redefined, it calls the method.
//
//	p a == b
func optEq(call Call, recv, arg Value) (val Value)

// opt_neq computes != as the opposite of ==, unless the receiver has a != of
// its own.
//
//	p a != b
func optNeq(eq, call Call, recv, arg Value) (val Value)

// opt_lt computes < at once for numbers. For anything else, or once the method
// is redefined, it calls the method.
//
//	p a < b
func optLt(call Call, recv, arg Value) (val Value)

// opt_le computes <= at once for numbers. For anything else, or once the method
// is redefined, it calls the method.
//
//	p a <= b
func optLe(call Call, recv, arg Value) (val Value)

// opt_gt computes > at once for numbers. For anything else, or once the method
// is redefined, it calls the method.
//
//	p a > b
func optGt(call Call, recv, arg Value) (val Value)

// opt_ge computes >= at once for numbers. For anything else, or once the method
// is redefined, it calls the method.
//
//	p a >= b
func optGe(call Call, recv, arg Value) (val Value)

// opt_ltlt computes << at once for strings and arrays. For anything else, or
// once the method is redefined, it calls the method.
//
//	p a << b
func optLtLt(call Call, recv, arg Value) (val Value)

// opt_and computes & at once for integers. For anything else, or once the
// method is redefined, it calls the method.
//
//	p a & b
func optAnd(call Call, recv, arg Value) (val Value)

// opt_or computes | at once for integers. For anything else, or once the method
// is redefined, it calls the method.
//
//	p a | b
func optOr(call Call, recv, arg Value) (val Value)

// opt_aref computes [] at once for arrays, hashes and integers. For anything
// else, or once the method is redefined, it calls the method.
//
//	p a[b]
func optAref(call Call, recv, arg Value) (val Value)

// opt_aset stores at once into an array or a hash. For anything else, or once
// []= is redefined, it calls the method.
//
//	a[b] = c
func optAset(call Call, recv, key, item Value) (val Value)

// opt_length answers length at once for strings, arrays and hashes. For
// anything else, or once the method is redefined, it calls the method.
//
//	p a.length
func optLength(call Call, recv Value) (val Value)

// opt_size answers size at once for strings, arrays and hashes. For anything
// else, or once the method is redefined, it calls the method.
//
//	p a.size
func optSize(call Call, recv Value) (val Value)

// opt_empty_p answers empty? at once for strings, arrays and hashes. For
// anything else, or once the method is redefined, it calls the method.
//
//	p a.empty?
func optEmptyP(call Call, recv Value) (val Value)

// opt_succ answers succ at once for integers and strings. For anything else, or
// once the method is redefined, it calls the method.
//
//	p a.succ
func optSucc(call Call, recv Value) (val Value)

// opt_not negates a value at once, unless its class has a ! of its own.
//
//	p !a
func optNot(call Call, recv Value) (val Value)

// opt_regexpmatch2 computes =~ at once for strings and regexps. For anything
// else, or once the method is redefined, it calls the method.
//
//	p a =~ b
func optRegexpMatch2(call Call, recv, arg Value) (val Value)

// invokebuiltin calls a C function from the Ruby files that are built into
// CRuby. No program compiles to it.
func invokeBuiltin(function Builtin) (val Value)

// opt_invokebuiltin_delegate calls one of CRuby's C functions, with local
// variables as the arguments. No program compiles to it.
func optInvokeBuiltinDelegate(function Builtin, first Number) (val Value)

// opt_invokebuiltin_delegate_leave calls one of CRuby's C functions, with local
// variables as the arguments, and returns its result. No program compiles to
// it.
func optInvokeBuiltinDelegateLeave(function Builtin, first Number) (val Value)

// getlocal_WC_0 pushes a local variable of the running method or block. The 0
// in its name is how many scopes out that lives.
//
//	x = 1; p x
func getLocalWC0(slot Local) (val Value)

// getlocal_WC_1 pushes a local variable of the scope just around the running
// block or clause. The 1 in its name is how many scopes out that lives.
//
//	x = 1; tap { x }
func getLocalWC1(slot Local) (val Value)

// setlocal_WC_0 pops a value into a local variable of the running method or
// block. The 0 in its name is how many scopes out that lives.
//
//	x = 1
func setLocalWC0(slot Local, val Value)

// setlocal_WC_1 pops a value into a local variable of the scope just around the
// running block or clause. The 1 in its name is how many scopes out that lives.
//
//	x = 1; tap { x = 2 }
func setLocalWC1(slot Local, val Value)

// putobject_INT2FIX_0_ pushes the Integer 0, which is common enough to have an
// instruction with no operand.
//
//	p 0
func putObjectInt2Fix0() (val Value)

// putobject_INT2FIX_1_ pushes the Integer 1, which is common enough to have an
// instruction with no operand.
//
//	p 1
func putObjectInt2Fix1() (val Value)
