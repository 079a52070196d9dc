//go:build !linux

package workspace

import "sync"

// placeholders need Linux. Elsewhere every file is copied at once.
type placeholders struct{ opened *sync.Map }

func (*placeholders) put(entry, string, string) bool { return false }
func (*placeholders) due() ([]string, error)         { return nil, nil }
func (*placeholders) close() []string                { return nil }
