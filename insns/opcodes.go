// Code generated from declarations.go by internal/gen. DO NOT EDIT.

package insns

// The instructions, each with the top of the stack before and after it.
const (
	Nop                           Opcode = iota // --
	GetLocal                                    // -- val
	SetLocal                                    // val --
	GetBlockParam                               // -- val
	SetBlockParam                               // val --
	GetBlockParamProxy                          // -- val
	GetSpecial                                  // -- val
	SetSpecial                                  // val --
	GetInstanceVariable                         // -- val
	SetInstanceVariable                         // val --
	GetClassVariable                            // -- val
	SetClassVariable                            // val --
	OptGetConstantPath                          // -- val
	GetConstant                                 // scope lexical -- val
	SetConstant                                 // val scope --
	GetGlobal                                   // -- val
	SetGlobal                                   // val --
	PutNil                                      // -- val
	PutSelf                                     // -- val
	PutObject                                   // -- val
	PutSpecialObject                            // -- val
	PutString                                   // -- val
	PutChilledString                            // -- val
	ConcatStrings                               // parts... -- val
	AnyToString                                 // obj str -- val
	ToRegexp                                    // parts... -- val
	Intern                                      // str -- sym
	NewArray                                    // items... -- val
	PushToArrayKwSplat                          // array hash -- val
	DupArray                                    // -- val
	DupHash                                     // -- val
	ExpandArray                                 // array -- rest? items...
	ConcatArray                                 // left right -- val
	ConcatToArray                               // array more -- val
	PushToArray                                 // array items... -- val
	SplatArray                                  // obj -- array
	SplatKw                                     // hash block -- converted kept
	NewHash                                     // pairs... -- val
	NewRange                                    // low high -- val
	Pop                                         // val --
	Dup                                         // top -- kept copied
	DupN                                        // top... -- kept... copied...
	Swap                                        // a b -- b a
	OptReverse                                  // top... -- reversed...
	TopN                                        // val above... -- val above... copied
	SetN                                        // old above... -- top above...
	AdjustStack                                 // top... --
	Defined                                     // obj -- val
	DefinedIvar                                 // -- val
	CheckMatch                                  // target pattern -- result
	CheckKeyword                                // -- given
	CheckType                                   // val -- result
	DefineClass                                 // scope superclass -- val
	DefineMethod                                // --
	DefineSMethod                               // obj --
	Send                                        // recv args... -- val
	SendForward                                 // recv args... -- val
	OptSendWithoutBlock                         // recv args... -- val
	OptNew                                      // slot class args... -- obj recv args...
	ObjToString                                 // obj -- val
	OptAryFreeze                                // -- val
	OptHashFreeze                               // -- val
	OptStrFreeze                                // -- val
	OptNilP                                     // recv -- val
	OptStrUMinus                                // -- val
	OptDupArraySend                             // args... -- val
	OptNewArraySend                             // items... -- val
	InvokeSuper                                 // recv args... -- val
	InvokeSuperForward                          // recv args... -- val
	InvokeBlock                                 // args... -- val
	Leave                                       // val --
	Throw                                       // val --
	Jump                                        // --
	BranchIf                                    // val --
	BranchUnless                                // val --
	BranchNil                                   // val --
	Once                                        // -- val
	OptCaseDispatch                             // key --
	OptPlus                                     // recv arg -- val
	OptMinus                                    // recv arg -- val
	OptMult                                     // recv arg -- val
	OptDiv                                      // recv arg -- val
	OptMod                                      // recv arg -- val
	OptEq                                       // recv arg -- val
	OptNeq                                      // recv arg -- val
	OptLt                                       // recv arg -- val
	OptLe                                       // recv arg -- val
	OptGt                                       // recv arg -- val
	OptGe                                       // recv arg -- val
	OptLtLt                                     // recv arg -- val
	OptAnd                                      // recv arg -- val
	OptOr                                       // recv arg -- val
	OptAref                                     // recv arg -- val
	OptAset                                     // recv key item -- val
	OptLength                                   // recv -- val
	OptSize                                     // recv -- val
	OptEmptyP                                   // recv -- val
	OptSucc                                     // recv -- val
	OptNot                                      // recv -- val
	OptRegexpMatch2                             // recv arg -- val
	InvokeBuiltin                               // -- val
	OptInvokeBuiltinDelegate                    // -- val
	OptInvokeBuiltinDelegateLeave               // -- val
	GetLocalWC0                                 // -- val
	GetLocalWC1                                 // -- val
	SetLocalWC0                                 // val --
	SetLocalWC1                                 // val --
	PutObjectInt2Fix0                           // -- val
	PutObjectInt2Fix1                           // -- val

	// NumOpcodes is the number of instructions.
	NumOpcodes
)

var descriptions = [NumOpcodes]description{
	Nop:                           {"nop", "nop does nothing. It gives a catch table or an event an address to point at.", "--", "begin; work; rescue; end", []Operand{}, Size{0, 0, false, false}, Size{0, 0, false, false}},
	GetLocal:                      {"getlocal", "getlocal pushes a local variable. Its operands say which slot holds that, and how many scopes further out.", "-- val", "x = 1; tap { tap { x } }", []Operand{Local, Level}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	SetLocal:                      {"setlocal", "setlocal pops a value into a local variable. Its operands say which slot holds that, and how many scopes further out.", "val --", "x = 1; tap { tap { x = 2 } }", []Operand{Local, Level}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	GetBlockParam:                 {"getblockparam", "getblockparam reads a &block parameter, turning the block into a Proc on first use.", "-- val", "def keep(&block) = block", []Operand{Local, Level}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	SetBlockParam:                 {"setblockparam", "setblockparam writes a &block parameter, and notes that it no longer stands for the block.", "val --", "def reset(&block) = (block = nil)", []Operand{Local, Level}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	GetBlockParamProxy:            {"getblockparamproxy", "getblockparamproxy reads a &block parameter that is only called, tested or passed on, so that no Proc need be made.", "-- val", "def run(&block) = block.call", []Operand{Local, Level}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	GetSpecial:                    {"getspecial", "getspecial reads a frame-local variable. With kind 0, key picks $_ (0), $~ (1) or a flip-flop's state; otherwise kind is a group number of the last match times 2, or one of the characters & ` ' + times 2 plus 1.", "-- val", "p $1", []Operand{Number, Number}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	SetSpecial:                    {"setspecial", "setspecial writes a frame-local variable, such as the state of a flip-flop.", "val --", "p 1 if start..stop", []Operand{Number}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	GetInstanceVariable:           {"getinstancevariable", "getinstancevariable reads an instance variable of self.", "-- val", "p @size", []Operand{Name, Cache}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	SetInstanceVariable:           {"setinstancevariable", "setinstancevariable writes an instance variable of self.", "val --", "@size = 1", []Operand{Name, Cache}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	GetClassVariable:              {"getclassvariable", "getclassvariable reads a class variable of the enclosing class.", "-- val", "p @@count", []Operand{Name, Cache}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	SetClassVariable:              {"setclassvariable", "setclassvariable writes a class variable of the enclosing class.", "val --", "@@count = 1", []Operand{Name, Cache}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	OptGetConstantPath:            {"opt_getconstant_path", "opt_getconstant_path looks up a whole constant path, and remembers the answer until one of its names is defined again.", "-- val", "p File::SEPARATOR", []Operand{Path}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	GetConstant:                   {"getconstant", "getconstant looks up one constant in the class or module that it pops. Given nil and true instead, it looks in the modules around the code.", "scope lexical -- val", "p self::LIMIT", []Operand{Name}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	SetConstant:                   {"setconstant", "setconstant pops a class or module and a value, and defines a constant there.", "val scope --", "LIMIT = 1", []Operand{Name}, Size{2, 0, false, false}, Size{0, 0, false, false}},
	GetGlobal:                     {"getglobal", "getglobal reads a global variable.", "-- val", "p $stdout", []Operand{Name}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	SetGlobal:                     {"setglobal", "setglobal writes a global variable.", "val --", "$debug = true", []Operand{Name}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	PutNil:                        {"putnil", "putnil pushes nil.", "-- val", "p nil", []Operand{}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	PutSelf:                       {"putself", "putself pushes self, which is also the receiver of a call that names none.", "-- val", "p self", []Operand{}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	PutObject:                     {"putobject", "putobject pushes a frozen object that was known at compile time.", "-- val", "p 42", []Operand{Literal}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	PutSpecialObject:              {"putspecialobject", "putspecialobject pushes the VM's helper object (1), the class that def defines in (2) or the one that constants go in (3).", "-- val", "LIMIT = 1", []Operand{Number}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	PutString:                     {"putstring", "putstring pushes a new copy of a string.", "-- val", "# frozen_string_literal: false\np \"text\"", []Operand{Literal}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	PutChilledString:              {"putchilledstring", "putchilledstring pushes a new copy of a string, marked so that changing it can give a deprecation warning.", "-- val", "p \"text\"", []Operand{Literal}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	ConcatStrings:                 {"concatstrings", "concatstrings joins n strings into a new one.", "parts... -- val", "p \"a#{b}\"", []Operand{Count}, Size{0, 1, false, false}, Size{1, 0, false, false}},
	AnyToString:                   {"anytostring", "anytostring ends one #{} of a string. It keeps what to_s gave if that is a String, and otherwise describes the object as Kernel#to_s would.", "obj str -- val", "p \"a#{b}\"", []Operand{}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	ToRegexp:                      {"toregexp", "toregexp joins n strings and compiles them as a Regexp.", "parts... -- val", "p(/a#{b}/)", []Operand{Number, Count}, Size{0, 1, false, false}, Size{1, 0, false, false}},
	Intern:                        {"intern", "intern turns a String into a Symbol.", "str -- sym", "p :\"a#{b}\"", []Operand{}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	NewArray:                      {"newarray", "newarray makes an Array of n values.", "items... -- val", "p [a, b]", []Operand{Count}, Size{0, 1, false, false}, Size{1, 0, false, false}},
	PushToArrayKwSplat:            {"pushtoarraykwsplat", "pushtoarraykwsplat appends the Hash on top to the Array below it, unless the Hash is empty.", "array hash -- val", "p [*a, **b]", []Operand{}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	DupArray:                      {"duparray", "duparray pushes a new copy of an Array of literals.", "-- val", "p [1, 2]", []Operand{Literal}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	DupHash:                       {"duphash", "duphash pushes a new copy of a Hash of literals.", "-- val", "p({a: 1})", []Operand{Literal}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	ExpandArray:                   {"expandarray", "expandarray spreads an array for a multiple assignment, with its first element on top. Flag 1 also pushes what remains as an Array; flag 2 takes the n elements from the end, and leaves the remainder on top.", "array -- rest? items...", "a, b = pair", []Operand{Count, Number}, Size{1, 0, false, false}, Size{0, 1, false, true}},
	ConcatArray:                   {"concatarray", "concatarray joins two values, each converted with to_a, into a new Array.", "left right -- val", "case a when *b, *c then 1 end\nd[*b, *c], e = 1", []Operand{}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	ConcatToArray:                 {"concattoarray", "concattoarray appends the elements of the top value, converted with to_a, to the Array below it.", "array more -- val", "p [*a, *b]", []Operand{}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	PushToArray:                   {"pushtoarray", "pushtoarray appends the top n values to the Array below them.", "array items... -- val", "p [*a, b]", []Operand{Count}, Size{1, 1, false, false}, Size{1, 0, false, false}},
	SplatArray:                    {"splatarray", "splatarray converts the operand of a * to an Array with to_a, and copies the result if its own operand is true.", "obj -- array", "p(*a)", []Operand{Literal}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	SplatKw:                       {"splatkw", "splatkw converts a ** argument with to_hash before the block argument above it is converted.", "hash block -- converted kept", "p(1, **a, &@b)", []Operand{}, Size{2, 0, false, false}, Size{2, 0, false, false}},
	NewHash:                       {"newhash", "newhash makes a Hash of n values, which are keys and values in turn.", "pairs... -- val", "p({a: b})", []Operand{Count}, Size{0, 1, false, false}, Size{1, 0, false, false}},
	NewRange:                      {"newrange", "newrange makes a Range.", "low high -- val", "p a..b", []Operand{Number}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	Pop:                           {"pop", "pop discards the top value.", "val --", "a; b", []Operand{}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	Dup:                           {"dup", "dup copies the top value, so an assignment can also serve as a result.", "top -- kept copied", "p(x = 1)", []Operand{}, Size{1, 0, false, false}, Size{2, 0, false, false}},
	DupN:                          {"dupn", "dupn copies the top n values.", "top... -- kept... copied...", "a[0] += 1", []Operand{Count}, Size{0, 1, false, false}, Size{0, 2, false, false}},
	Swap:                          {"swap", "swap exchanges the top two values.", "a b -- b a", "p(a::B = 1)", []Operand{}, Size{2, 0, false, false}, Size{2, 0, false, false}},
	OptReverse:                    {"opt_reverse", "opt_reverse reverses the order of the top n values.", "top... -- reversed...", "@a, @b, @c = x, y, z; nil", []Operand{Count}, Size{0, 1, false, false}, Size{0, 1, false, false}},
	TopN:                          {"topn", "topn copies the value that lies n below the top.", "val above... -- val above... copied", "case a when b then 1 end", []Operand{Count}, Size{1, 1, false, false}, Size{2, 1, false, false}},
	SetN:                          {"setn", "setn overwrites the value that lies n below the top with the top one.", "old above... -- top above...", "p(a.b = 1)", []Operand{Count}, Size{1, 1, false, false}, Size{1, 1, false, false}},
	AdjustStack:                   {"adjuststack", "adjuststack discards n values.", "top... --", "p(a[0] ||= 1)", []Operand{Count}, Size{0, 1, false, false}, Size{0, 0, false, false}},
	Defined:                       {"defined", "defined carries out defined?. It pushes a description if the named thing is defined, and nil if not.", "obj -- val", "p defined?(String)", []Operand{Number, Literal, Literal}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	DefinedIvar:                   {"definedivar", "definedivar carries out defined?(@name). It pushes a description if self has the instance variable, and nil if not.", "-- val", "p defined?(@size)", []Operand{Name, Cache, Literal}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	CheckMatch:                    {"checkmatch", "checkmatch tests pattern === target for when (2) or rescue (3), or just pattern's truth (1). Adding 4 tries each element of an array of patterns.", "target pattern -- result", "begin; a; rescue IOError; end", []Operand{Number}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	CheckKeyword:                  {"checkkeyword", "checkkeyword tells whether the caller gave an optional keyword, so that its default can be skipped.", "-- given", "def pad(width: default) = width", []Operand{Local, Number}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	CheckType:                     {"checktype", "checktype tells whether a value is a String, an Array or a Hash, without calling a method.", "val -- result", "a in [b]", []Operand{Number}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	DefineClass:                   {"defineclass", "defineclass opens a class, a module or a singleton class, making it if need be, and runs its body.", "scope superclass -- val", "class Point; end", []Operand{Name, Child, Number}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	DefineMethod:                  {"definemethod", "definemethod defines a method in the class that the code is written in, or in the one that class_eval or instance_eval has put in its place.", "--", "def area = 1", []Operand{Name, Child}, Size{0, 0, false, false}, Size{0, 0, false, false}},
	DefineSMethod:                 {"definesmethod", "definesmethod pops an object, and defines a method in its singleton class, for that object alone.", "obj --", "def self.area = 1", []Operand{Name, Child}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	Send:                          {"send", "send calls a method, with a block or a block argument if there is one.", "recv args... -- val", "3.times { }", []Operand{Call, Child}, Size{1, 0, true, false}, Size{1, 0, false, false}},
	SendForward:                   {"sendforward", "sendforward calls a method with the arguments that this one received as \"...\".", "recv args... -- val", "def log(...) = puts(...)", []Operand{Call, Child}, Size{1, 0, true, false}, Size{1, 0, false, false}},
	OptSendWithoutBlock:           {"opt_send_without_block", "opt_send_without_block calls a method with no block.", "recv args... -- val", "puts 1", []Operand{Call}, Size{1, 0, true, false}, Size{1, 0, false, false}},
	OptNew:                        {"opt_new", "opt_new allocates an object for the call of initialize that follows. If new is not Class#new, it changes nothing and jumps to a plain call.", "slot class args... -- obj recv args...", "Object.new", []Operand{Call, Target}, Size{2, 0, true, false}, Size{2, 0, true, false}},
	ObjToString:                   {"objtostring", "objtostring calls to_s for a #{} in a string, unless the value is already a String.", "obj -- val", "p \"a#{b}\"", []Operand{Call}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	OptAryFreeze:                  {"opt_ary_freeze", "opt_ary_freeze pushes a frozen Array without copying it, unless Array#freeze is redefined.", "-- val", "p [1, 2].freeze", []Operand{Literal, Call}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	OptHashFreeze:                 {"opt_hash_freeze", "opt_hash_freeze pushes a frozen Hash without copying it, unless Hash#freeze is redefined.", "-- val", "p({a: 1}.freeze)", []Operand{Literal, Call}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	OptStrFreeze:                  {"opt_str_freeze", "opt_str_freeze pushes a frozen String without copying it, unless String#freeze is redefined.", "-- val", "p \"text\".freeze", []Operand{Literal, Call}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	OptNilP:                       {"opt_nil_p", "opt_nil_p answers nil? at once, unless it is redefined.", "recv -- val", "p a.nil?", []Operand{Call}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	OptStrUMinus:                  {"opt_str_uminus", "opt_str_uminus pushes a frozen String without copying it, unless String#-@ is redefined.", "-- val", "p(-\"text\")", []Operand{Literal, Call}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	OptDupArraySend:               {"opt_duparray_send", "opt_duparray_send answers include? for an Array of literals without copying it, unless the method is redefined.", "args... -- val", "p [1, 2].include?(@a)", []Operand{Literal, Name, Count}, Size{0, 1, false, false}, Size{1, 0, false, false}},
	OptNewArraySend:               {"opt_newarray_send", "opt_newarray_send answers max, min, hash, pack or include? without making the Array, unless the method is redefined. The method's arguments are the last of the n values.", "items... -- val", "p [a, b].max", []Operand{Count, Number}, Size{0, 1, false, false}, Size{1, 0, false, false}},
	InvokeSuper:                   {"invokesuper", "invokesuper calls the next method of the same name among the ancestors.", "recv args... -- val", "def area = super", []Operand{Call, Child}, Size{1, 0, true, false}, Size{1, 0, false, false}},
	InvokeSuperForward:            {"invokesuperforward", "invokesuperforward calls super with the arguments that this method received as \"...\".", "recv args... -- val", "def area(...) = super", []Operand{Call, Child}, Size{1, 0, true, false}, Size{1, 0, false, false}},
	InvokeBlock:                   {"invokeblock", "invokeblock yields to the method's block.", "args... -- val", "def each = yield 1", []Operand{Call}, Size{0, 0, true, false}, Size{1, 0, false, false}},
	Leave:                         {"leave", "leave ends the running frame, and returns the top value to its caller.", "val --", "1", []Operand{}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	Throw:                         {"throw", "throw leaves through the catch tables: return (1), break (2), next (3), retry (4) or redo (5). State 0 resumes the exit that a rescue or ensure clause interrupted.", "val --", "loop { break }", []Operand{Number}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	Jump:                          {"jump", "jump goes on at another instruction.", "--", "b while a", []Operand{Target}, Size{0, 0, false, false}, Size{0, 0, false, false}},
	BranchIf:                      {"branchif", "branchif pops a value, and jumps unless that is nil or false.", "val --", "p(a || b)", []Operand{Target}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	BranchUnless:                  {"branchunless", "branchunless pops a value, and jumps if that is nil or false.", "val --", "p(a && b)", []Operand{Target}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	BranchNil:                     {"branchnil", "branchnil pops a value, and jumps if that is nil.", "val --", "p a&.b", []Operand{Target}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	Once:                          {"once", "once runs a piece of code the first time, and pushes that result ever after.", "-- val", "p(/a#{b}/o)", []Operand{Child, Cache}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	OptCaseDispatch:               {"opt_case_dispatch", "opt_case_dispatch jumps straight to the when clause for key. If key is not a plain literal or === is redefined, it goes on to the tests that follow.", "key --", "case a when 1 then b end", []Operand{Cases, Target}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	OptPlus:                       {"opt_plus", "opt_plus computes + at once for numbers, strings and arrays. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a + b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptMinus:                      {"opt_minus", "opt_minus computes - at once for numbers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a - b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptMult:                       {"opt_mult", "opt_mult computes * at once for numbers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a * b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptDiv:                        {"opt_div", "opt_div computes / at once for numbers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a / b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptMod:                        {"opt_mod", "opt_mod computes % at once for numbers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a % b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptEq:                         {"opt_eq", "opt_eq computes == at once for numbers, strings and symbols. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a == b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptNeq:                        {"opt_neq", "opt_neq computes != as the opposite of ==, unless the receiver has a != of its own.", "recv arg -- val", "p a != b", []Operand{Call, Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptLt:                         {"opt_lt", "opt_lt computes < at once for numbers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a < b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptLe:                         {"opt_le", "opt_le computes <= at once for numbers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a <= b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptGt:                         {"opt_gt", "opt_gt computes > at once for numbers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a > b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptGe:                         {"opt_ge", "opt_ge computes >= at once for numbers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a >= b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptLtLt:                       {"opt_ltlt", "opt_ltlt computes << at once for strings and arrays. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a << b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptAnd:                        {"opt_and", "opt_and computes & at once for integers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a & b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptOr:                         {"opt_or", "opt_or computes | at once for integers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a | b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptAref:                       {"opt_aref", "opt_aref computes [] at once for arrays, hashes and integers. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a[b]", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	OptAset:                       {"opt_aset", "opt_aset stores at once into an array or a hash. For anything else, or once []= is redefined, it calls the method.", "recv key item -- val", "a[b] = c", []Operand{Call}, Size{3, 0, false, false}, Size{1, 0, false, false}},
	OptLength:                     {"opt_length", "opt_length answers length at once for strings, arrays and hashes. For anything else, or once the method is redefined, it calls the method.", "recv -- val", "p a.length", []Operand{Call}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	OptSize:                       {"opt_size", "opt_size answers size at once for strings, arrays and hashes. For anything else, or once the method is redefined, it calls the method.", "recv -- val", "p a.size", []Operand{Call}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	OptEmptyP:                     {"opt_empty_p", "opt_empty_p answers empty? at once for strings, arrays and hashes. For anything else, or once the method is redefined, it calls the method.", "recv -- val", "p a.empty?", []Operand{Call}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	OptSucc:                       {"opt_succ", "opt_succ answers succ at once for integers and strings. For anything else, or once the method is redefined, it calls the method.", "recv -- val", "p a.succ", []Operand{Call}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	OptNot:                        {"opt_not", "opt_not negates a value at once, unless its class has a ! of its own.", "recv -- val", "p !a", []Operand{Call}, Size{1, 0, false, false}, Size{1, 0, false, false}},
	OptRegexpMatch2:               {"opt_regexpmatch2", "opt_regexpmatch2 computes =~ at once for strings and regexps. For anything else, or once the method is redefined, it calls the method.", "recv arg -- val", "p a =~ b", []Operand{Call}, Size{2, 0, false, false}, Size{1, 0, false, false}},
	InvokeBuiltin:                 {"invokebuiltin", "invokebuiltin calls a C function from the Ruby files that are built into CRuby. No program compiles to it.", "-- val", "", []Operand{Builtin}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	OptInvokeBuiltinDelegate:      {"opt_invokebuiltin_delegate", "opt_invokebuiltin_delegate calls one of CRuby's C functions, with local variables as the arguments. No program compiles to it.", "-- val", "", []Operand{Builtin, Number}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	OptInvokeBuiltinDelegateLeave: {"opt_invokebuiltin_delegate_leave", "opt_invokebuiltin_delegate_leave calls one of CRuby's C functions, with local variables as the arguments, and returns its result. No program compiles to it.", "-- val", "", []Operand{Builtin, Number}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	GetLocalWC0:                   {"getlocal_WC_0", "getlocal_WC_0 pushes a local variable of the running method or block. The 0 in its name is how many scopes out that lives.", "-- val", "x = 1; p x", []Operand{Local}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	GetLocalWC1:                   {"getlocal_WC_1", "getlocal_WC_1 pushes a local variable of the scope just around the running block or clause. The 1 in its name is how many scopes out that lives.", "-- val", "x = 1; tap { x }", []Operand{Local}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	SetLocalWC0:                   {"setlocal_WC_0", "setlocal_WC_0 pops a value into a local variable of the running method or block. The 0 in its name is how many scopes out that lives.", "val --", "x = 1", []Operand{Local}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	SetLocalWC1:                   {"setlocal_WC_1", "setlocal_WC_1 pops a value into a local variable of the scope just around the running block or clause. The 1 in its name is how many scopes out that lives.", "val --", "x = 1; tap { x = 2 }", []Operand{Local}, Size{1, 0, false, false}, Size{0, 0, false, false}},
	PutObjectInt2Fix0:             {"putobject_INT2FIX_0_", "putobject_INT2FIX_0_ pushes the Integer 0, which is common enough to have an instruction with no operand.", "-- val", "p 0", []Operand{}, Size{0, 0, false, false}, Size{1, 0, false, false}},
	PutObjectInt2Fix1:             {"putobject_INT2FIX_1_", "putobject_INT2FIX_1_ pushes the Integer 1, which is common enough to have an instruction with no operand.", "-- val", "p 1", []Operand{}, Size{0, 0, false, false}, Size{1, 0, false, false}},
}
