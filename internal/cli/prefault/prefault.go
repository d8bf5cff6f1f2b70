// Package prefault shortens start-up, of which page faults are the largest
// part. Importing it has the kernel map, in one call, the stretch of Go's heap
// that initialising the packages and the VM is about to touch page by page, and
// grows the main stack once. It imports so little that it is initialised before
// nearly all of them.
package prefault
