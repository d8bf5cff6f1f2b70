package cli

import "testing"

func TestGoalOfTheCollector(t *testing.T) {
	const mb = 1 << 20
	settled := func(live int) census { return census{live: live * mb, scanned: live * mb, allocated: 1 << 30} }
	high := settled(100).goal(0)
	if script := (census{live: 100 * mb, scanned: 100 * mb, allocated: 100 * mb}).goal(0); script >= high || script > 200*mb {
		t.Errorf("a script may grow to %d MB, and a long job to %d MB", script/mb, high/mb)
	}
	if dipped := settled(70).goal(high); dipped >= high || dipped <= settled(70).goal(0) {
		t.Errorf("after a dip, the goal has gone from %d MB to %d MB", high/mb, dipped/mb)
	}
	if emptied := settled(1).goal(high); emptied > 64*mb {
		t.Errorf("an empty heap may grow to %d MB", emptied/mb)
	}
}
