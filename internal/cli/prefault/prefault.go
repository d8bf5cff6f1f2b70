// Package prefault shortens start-up, of which page faults are the largest
// part. Importing it asks Linux for huge pages under the executable and the
// start of the heap, and grows the main stack once. It imports so little that
// it is initialised before nearly all other packages.
package prefault
