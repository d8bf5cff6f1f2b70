package dom

// A Decl has the details of a DTD or of one declaration in it.
type Decl struct {
	Kind               int     // one of the kinds of entity, element or attribute below
	PublicID, SystemID *string // of a DTD or an entity

	Original string // an entity's value as written
	Notation string // of an unparsed entity

	Model *Model // what an element may contain

	Element  string  // whose attribute this is
	Presence string  // "#REQUIRED", "#IMPLIED", "#FIXED" or empty
	Default  *string // its value where a tag has none
	Choices  []string

	Notations  []Notation // of a DTD
	entities   map[string]*Node
	attributes map[string][]*Node
}

// The kinds of entity.
const (
	InternalEntity = 1 + iota
	ExternalEntity
	UnparsedEntity
	InternalParameter
	ExternalParameter
)

// The kinds of element.
const (
	EmptyElement = 1 + iota
	AnyElement
	MixedElement
	ParentElement
)

// Some kinds of attribute. AttributeKinds has the keywords of all.
const (
	CDATAAttribute      = 1
	IDAttribute         = 2
	EnumeratedAttribute = 9
	NotationAttribute   = 10
)

// AttributeKinds gives the keyword of each kind of attribute.
var AttributeKinds = [...]string{1: "CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS", "", "NOTATION"}

// A Notation names the format of unparsed entities.
type Notation struct {
	Name               string
	PublicID, SystemID *string
}

// A Model is a part of an element's grammar: "#PCDATA", a name, or a group.
type Model struct {
	Name      string
	Parts     []*Model
	Separator byte   // ',' or '|', in a group
	Repeat    string // "?", "*", "+" or empty
}

// Predefined returns the text of one of XML's five own entities, or "".
func Predefined(name string) string {
	switch name {
	case "amp":
		return "&"
	case "lt":
		return "<"
	case "gt":
		return ">"
	case "quot":
		return `"`
	case "apos":
		return "'"
	}
	return ""
}

// NewDTD makes a DTD that is not yet in the tree.
func (d *Document) NewDTD(name string, publicID, systemID *string) *Node {
	dtd := d.New(DTD, name, "")
	dtd.Decl = &Decl{PublicID: publicID, SystemID: systemID}
	return dtd
}

// Subset returns the document's own DTD, or nil.
func (d *Document) Subset() *Node {
	if d.subset == nil || d.subset.Parent == nil {
		return nil
	}
	return d.subset
}

// Declare adds n to a DTD. It reports false, and adds nothing, if an earlier declaration has n's name.
func (dtd *Node) Declare(n *Node) bool {
	tables := dtd.Decl
	if tables.entities == nil {
		tables.entities, tables.attributes = map[string]*Node{}, map[string][]*Node{}
	}
	switch n.Type {
	case EntityDecl:
		if tables.entities[n.entityKey()] != nil {
			return false
		}
		tables.entities[n.entityKey()] = n
	case AttributeDecl:
		if dtd.AttributeDecl(n.Decl.Element, n.Name) != nil {
			return false
		}
		tables.attributes[n.Decl.Element] = append(tables.attributes[n.Decl.Element], n)
	}
	dtd.Append(n)
	return true
}

// IsParameterEntity reports whether n declares an entity for use inside the DTD.
func (n *Node) IsParameterEntity() bool {
	return n.Type == EntityDecl && n.Decl.Kind >= InternalParameter
}

func (n *Node) entityKey() string {
	if n.IsParameterEntity() {
		return "%" + n.Name
	}
	return n.Name
}

// Entity finds the declaration of an entity. A parameter entity's name starts with %.
func (d *Document) Entity(name string) *Node {
	if dtd := d.Subset(); dtd != nil {
		return dtd.Decl.entities[name]
	}
	return nil
}

// AttributeDecls returns what dtd, which may be nil, declares for the attributes of an element.
func (dtd *Node) AttributeDecls(element string) []*Node {
	if dtd == nil {
		return nil
	}
	return dtd.Decl.attributes[element]
}

// AttributeDecl returns one of AttributeDecls, or nil.
func (dtd *Node) AttributeDecl(element, name string) *Node {
	for _, decl := range dtd.AttributeDecls(element) {
		if decl.Name == name {
			return decl
		}
	}
	return nil
}

// DefaultFor returns the declaration that gives an element's attribute a default, or nil.
func (n *Node) DefaultFor(attribute string) *Node {
	dtd := n.Doc.Subset()
	if n.Type != Element || dtd == nil || dtd.Decl.attributes == nil {
		return nil
	}
	if decl := dtd.AttributeDecl(n.QualifiedName(), attribute); decl != nil && decl.Decl.Default != nil {
		return decl
	}
	return nil
}

// IsID reports whether an attribute identifies its element.
func (n *Node) IsID() bool {
	if n.Doc.Type == HTMLDocument {
		return n.Name == "id" || n.Name == "name" && n.Parent.Name == "a"
	}
	if n.Name == "id" && n.URI() == XMLURI {
		return true
	}
	decl := n.Doc.Subset().AttributeDecl(n.Parent.QualifiedName(), n.QualifiedName())
	return decl != nil && decl.Decl.Kind == IDAttribute
}
