package syntax

// A kind classifies a token. Where one spelling has two meanings, as the minus
// of a - b and of a -b, the lexer has already chosen between two kinds.
type kind uint8

const (
	tEOF kind = iota
	tNewline
	tSemicolon

	// Tokens that close a sequence of statements.
	tRParen
	tRBrace
	kEnd
	kElse
	kElsif
	kWhen
	kIn
	kRescue
	kEnsure

	// Other tokens that cannot begin an expression.
	tRBracket
	tComma
	tColon
	tArrow // =>
	tDot
	tSafeDot // &.
	tScope   // A::B
	tIndex   // the bracket of a[0]
	tAssign
	tOpAssign
	tQuestion
	tBlockPass // &b
	kDo
	kThen
	kAnd
	kOr
	kIfMod
	kUnlessMod
	kWhileMod
	kUntilMod
	kRescueMod
	tDot2
	tDot3
	tOrOr
	tAndAnd

	// Operators that can name a method.
	tEquality // == === != !~ <=>
	tMatch    // =~
	tLess
	tCompare // <= > >=
	tPipe
	tCaret
	tAmpersand
	tShiftLeft
	tShiftRight
	tAdd      // + -
	tMultiply // * / %
	tPower
	tOperatorName // [] []= +@ -@ `

	// Tokens that begin an expression.
	tBang
	tTilde
	tPlus
	tMinus
	tMinusNumber // the minus of -2
	tSplat
	tDoubleSplat
	tPrefixDot2
	tPrefixDot3
	tTopScope // ::A
	tLambda
	tLParen
	tSpacedParen // f (a)
	tLBracket
	tLBrace
	tIdentifier
	tMethodName // ends in ? or !, or in = after def
	tConstant
	tLabel
	tInstanceVar
	tClassVar
	tGlobalVar
	tBackRef
	tNumberedRef
	tNumber
	tCharacter
	tSymbol

	// Openers of literals, whose text the parser scans by itself.
	tStringOpen
	tSymbolOpen
	tXStringOpen
	tRegexpOpen
	tWordsOpen
	tHeredocOpen

	kAlias
	kBegin
	kBreak
	kCase
	kClass
	kDef
	kDefined
	kEncoding
	kFalse
	kFile
	kFor
	kIf
	kLine
	kModule
	kNext
	kNil
	kNot
	kPostExe
	kPreExe
	kRedo
	kRetry
	kReturn
	kSelf
	kSuper
	kTrue
	kUndef
	kUnless
	kUntil
	kWhile
	kYield
)

func (k kind) beginsExpression() bool { return k >= tBang }
func (k kind) closesStatements() bool { return k == tEOF || tRParen <= k && k <= kEnsure }
func (k kind) separates() bool        { return k == tNewline || k == tSemicolon }
func (k kind) namesOperator() bool    { return tEquality <= k && k <= tTilde }

type token struct {
	Span
	kind kind
	// mayLabel says that a string which opens here may be a key, as in {"a": 1}.
	mayLabel bool
	// keyword is set for reserved words, which can also name methods.
	keyword bool
}

// keyword returns a reserved word's kind, its kind after a value (where if is
// a modifier), and the state that follows it. The first is tEOF for other words.
func keyword(word string) (plain, modifier kind, after state) {
	switch word {
	case "end":
		return kEnd, 0, stEnd
	case "def":
		return kDef, 0, stName
	case "if":
		return kIf, kIfMod, stBegin
	case "unless":
		return kUnless, kUnlessMod, stBegin
	case "while":
		return kWhile, kWhileMod, stBegin
	case "until":
		return kUntil, kUntilMod, stBegin
	case "rescue":
		return kRescue, kRescueMod, stMid
	case "alias":
		return kAlias, 0, stName | stItem
	case "undef":
		return kUndef, 0, stName | stItem
	case "class":
		return kClass, 0, stClass
	case "and":
		return kAnd, 0, stBegin
	case "begin":
		return kBegin, 0, stBegin
	case "case":
		return kCase, 0, stBegin
	case "do":
		return kDo, 0, stBegin
	case "else":
		return kElse, 0, stBegin
	case "elsif":
		return kElsif, 0, stBegin
	case "ensure":
		return kEnsure, 0, stBegin
	case "for":
		return kFor, 0, stBegin
	case "in":
		return kIn, 0, stBegin
	case "module":
		return kModule, 0, stBegin
	case "or":
		return kOr, 0, stBegin
	case "then":
		return kThen, 0, stBegin
	case "when":
		return kWhen, 0, stBegin
	case "break":
		return kBreak, 0, stMid
	case "next":
		return kNext, 0, stMid
	case "return":
		return kReturn, 0, stMid
	case "defined?":
		return kDefined, 0, stArg
	case "not":
		return kNot, 0, stArg
	case "super":
		return kSuper, 0, stArg
	case "yield":
		return kYield, 0, stArg
	case "nil":
		return kNil, 0, stEnd
	case "true":
		return kTrue, 0, stEnd
	case "false":
		return kFalse, 0, stEnd
	case "self":
		return kSelf, 0, stEnd
	case "redo":
		return kRedo, 0, stEnd
	case "retry":
		return kRetry, 0, stEnd
	case "BEGIN":
		return kPreExe, 0, stEnd
	case "END":
		return kPostExe, 0, stEnd
	case "__FILE__":
		return kFile, 0, stEnd
	case "__LINE__":
		return kLine, 0, stEnd
	case "__ENCODING__":
		return kEncoding, 0, stEnd
	}
	return tEOF, 0, 0
}

// describe names the current token as CRuby's messages do.
func (p *parser) describe() string {
	text := p.text(p.tok.Span)
	switch p.tok.kind {
	case tEOF:
		return "end-of-input"
	case tNewline:
		return "newline"
	case tIdentifier:
		return "local variable or method"
	case tMethodName:
		return "method name"
	case tConstant:
		return "constant"
	case tLabel:
		return "label"
	case tInstanceVar:
		return "instance variable"
	case tClassVar:
		return "class variable"
	case tGlobalVar:
		return "global variable"
	case tBackRef:
		return "back reference"
	case tNumberedRef:
		return "numbered reference"
	case tCharacter:
		return "character literal"
	case tSymbol, tSymbolOpen:
		return "symbol literal"
	case tStringOpen:
		return "string literal"
	case tRegexpOpen:
		return "regular expression"
	case tHeredocOpen:
		return "heredoc beginning"
	case tSplat, tDoubleSplat, tShiftLeft, tShiftRight, tDot2, tDot3, tPrefixDot2, tPrefixDot3:
		return text
	case kIfMod, kUnlessMod, kWhileMod, kUntilMod, kRescueMod:
		return "'" + text + "' modifier"
	case tNumber:
		switch p.literal.(type) {
		case *IntegerNode:
			return "integer"
		case *FloatNode:
			return "float"
		case *RationalNode:
			return "rational"
		}
		return "imaginary"
	}
	return "'" + text + "'"
}
