package arm64

//go:noescape
func flush(code []byte)
