//go:build !linux

package disk

import "os"

func unnamedFile() (*os.File, error) {
	file, err := os.CreateTemp("", "garv")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}
