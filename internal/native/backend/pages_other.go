//go:build !unix

package backend

import "errors"

func reserve(int) ([]byte, error) { return nil, errors.ErrUnsupported }
func protect([]byte, bool) error  { return errors.ErrUnsupported }
func release([]byte)              {}
