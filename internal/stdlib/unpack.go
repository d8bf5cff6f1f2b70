package stdlib

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// gemsUnpack writes the files of a .gem into a folder. Only RubyGems itself is installed this way.
func gemsUnpack(t *vm.Thread, _, gem, folder vm.Value) (vm.Value, error) {
	contents, err := t.ToStr(gem)
	if err = cmp.Or(err, host.Require(t, host.Files)); err != nil {
		return object.Nil, err
	}
	path, err := t.ToStr(folder)
	if err != nil {
		return object.Nil, err
	}
	if err := unpack(contents.Bytes(), path.String()); err != nil {
		return object.Nil, t.ArgumentError("cannot unpack the gem: %s", err)
	}
	return object.Nil, nil
}

// unpack reads a gem, which is a tar file with its own files in the member data.tar.gz.
func unpack(gem []byte, folder string) error {
	root, err := os.OpenRoot(folder) // no name in the archive can lead out of that
	if err != nil {
		return err
	}
	defer root.Close()
	outer := tar.NewReader(bytes.NewReader(gem))
	for {
		member, err := outer.Next()
		if err == io.EOF {
			return errors.New("it has no data.tar.gz")
		} else if err != nil {
			return err
		}
		if member.Name == "data.tar.gz" {
			return extract(outer, root)
		}
	}
}

func extract(compressed io.Reader, root *os.Root) error {
	plain, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	for files := tar.NewReader(plain); ; {
		file, err := files.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if file.Typeflag != tar.TypeReg {
			continue
		}
		contents, err := io.ReadAll(files)
		if err = cmp.Or(err, root.MkdirAll(filepath.Dir(file.Name), 0o755)); err != nil {
			return err
		}
		if err := root.WriteFile(file.Name, contents, 0o644|os.FileMode(file.Mode)&0o111); err != nil {
			return err
		}
	}
}
