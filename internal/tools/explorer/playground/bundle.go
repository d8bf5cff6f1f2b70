package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// npmFolder has package.json.
const npmFolder = "internal/tools/explorer"

func (s *site) bundle() error {
	if err := installPackages(); err != nil {
		return err
	}
	arguments := []string{"exec", "--no", "--", "esbuild", "--bundle", "--splitting", "--minify", "--format=esm", "--external:./wasm_exec.js",
		"--entry-names=[name]", "--chunk-names=shared-[hash]", "--outdir=" + s.directory}
	for _, entry := range []string{"playground.js", "lesson.js", "figure.js", "progress.js", "worker.js", "playground.css", "lesson.css", "figure.css"} {
		arguments = append(arguments, "playground/web/"+entry)
	}
	if err := npm(arguments...); err != nil {
		return err
	}
	return s.writeLicenses()
}

func npm(arguments ...string) error {
	command := exec.Command("npm", arguments...)
	command.Dir = npmFolder
	return execute(command)
}

// installPackages runs npm only if the lock file has changed since it last did.
func installPackages() error {
	wanted, err := os.Stat(npmFolder + "/package-lock.json")
	if err != nil {
		return err
	}
	if have, err := os.Stat(npmFolder + "/node_modules/.package-lock.json"); err == nil && !have.ModTime().Before(wanted.ModTime()) {
		return nil
	}
	return npm("ci", "--ignore-scripts", "--no-audit", "--no-fund")
}

// writeLicenses gathers the notices that must go with the bundled packages.
func (s *site) writeLicenses() error {
	var lock struct{ Packages map[string]struct{ Dev bool } }
	text, err := os.ReadFile(npmFolder + "/package-lock.json")
	if err == nil {
		err = json.Unmarshal(text, &lock)
	}
	if err != nil {
		return err
	}
	var notices []byte
	for _, folder := range slices.Sorted(maps.Keys(lock.Packages)) {
		if folder == "" || lock.Packages[folder].Dev {
			continue
		}
		license, err := os.ReadFile(filepath.Join(npmFolder, folder, "LICENSE"))
		if err != nil {
			return err
		}
		notices = fmt.Appendf(notices, "== %s\n\n%s\n", folder[len("node_modules/"):], license)
	}
	return s.write("licenses.txt", notices)
}
