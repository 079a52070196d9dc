//go:build go1.21

package search

import (
	"bytes"
	"reflect"
	"sync"
	"unsafe"
)

// A snapshot is what some variables held at one time, with all that they led to. Each part puts one piece of that
// back, and reports whether it had changed. Unless exact is set, a large map counts as the same if its size is.
type snapshot []func(exact bool) bool

const largeMap = 64

func (s snapshot) restore(exact bool) (changed bool) {
	for _, part := range s {
		changed = part(exact) || changed
	}
	return changed
}

// snapshotOf takes pointers to the variables.
func snapshotOf(pointers List) snapshot {
	r := recorder{seen: map[region]bool{}}
	for _, pointer := range pointers {
		r.follow(reflect.ValueOf(pointer))
	}
	return r.snapshot
}

type recorder struct {
	snapshot
	seen map[region]bool
}

type region struct {
	start uintptr
	typ   reflect.Type
}

func (r *recorder) isNew(v reflect.Value, t reflect.Type) bool {
	known := v.IsNil() || r.seen[region{v.Pointer(), t}]
	r.seen[region{v.Pointer(), t}] = true
	return !known
}

// follow records what a value leads to.
func (r *recorder) follow(v reflect.Value) {
	switch t := v.Type(); t.Kind() {
	case reflect.Pointer:
		if r.isNew(v, t) && (!isOpaque(t.Elem()) || t.Elem().PkgPath() == "sync") {
			r.record(reflect.NewAt(t.Elem(), v.UnsafePointer()).Elem())
		}
	case reflect.Slice:
		if all := reflect.ArrayOf(v.Cap(), t.Elem()); r.isNew(v, all) {
			r.record(reflect.NewAt(all, v.UnsafePointer()).Elem())
		}
	case reflect.Interface:
		if !v.IsNil() {
			r.follow(copyOf(v.Elem()))
		}
	case reflect.Map:
		if r.isNew(v, t) {
			r.recordMap(v)
		}
	case reflect.Array:
		for i := 0; i < v.Len() && !isBasic(t.Elem()); i++ {
			r.follow(v.Index(i))
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && !isOpaque(t); i++ {
			r.follow(fieldOf(v, i))
		}
	}
}

// record takes a value that has an address.
func (r *recorder) record(v reflect.Value) {
	switch pointer := v.Addr().Interface().(type) {
	case *sync.Pool:
		r.snapshot = append(r.snapshot, func(bool) bool { return empty(pointer) })
	case *sync.Map:
		r.recordSyncMap(pointer)
	default:
		if t := v.Type(); t.Kind() == reflect.Array && t.Elem().Kind() == reflect.Struct { // it may hold one of those
			for i := 0; i < v.Len(); i++ {
				r.record(v.Index(i))
			}
			return
		} else if t.Kind() == reflect.Struct && !isOpaque(t) {
			for i := 0; i < v.NumField(); i++ {
				r.record(fieldOf(v, i))
			}
			return
		}
		old := copyOf(v)
		now, then := memoryOf(v), memoryOf(old)
		r.snapshot = append(r.snapshot, func(bool) bool {
			if bytes.Equal(now, then) {
				return false
			}
			v.Set(old)
			return true
		})
		r.follow(v)
	}
}

func (r *recorder) recordMap(m reflect.Value) {
	m = copyOf(m) // its variable may come to hold another
	var keys, values []reflect.Value
	for entry := m.MapRange(); entry.Next(); {
		key, value := copyOf(entry.Key()), copyOf(entry.Value())
		keys, values = append(keys, key), append(values, value)
		r.follow(key)
		r.follow(value)
	}
	r.snapshot = append(r.snapshot, func(exact bool) bool {
		same := m.Len() == len(keys)
		for i := 0; same && i < len(keys) && (exact || len(keys) < largeMap); i++ {
			now := m.MapIndex(keys[i])
			same = now.IsValid() && bytes.Equal(memoryOf(copyOf(now)), memoryOf(values[i]))
		}
		if !same {
			m.Clear()
			for i, key := range keys {
				m.SetMapIndex(key, values[i])
			}
		}
		return !same
	})
}

// recordSyncMap goes by a plain map with the same entries.
func (r *recorder) recordSyncMap(m *sync.Map) {
	plain := map[interface{}]interface{}{}
	read := func() {
		clear(plain)
		m.Range(func(key, value interface{}) bool { plain[key] = value; return true })
	}
	read()
	entries := snapshotOf(List{&plain})
	r.snapshot = append(r.snapshot, func(exact bool) bool {
		if read(); !entries.restore(exact) {
			return false
		}
		m.Range(func(key, _ interface{}) bool { m.Delete(key); return true })
		for key, value := range plain {
			m.Store(key, value)
		}
		return true
	})
}

// empty reports whether a pool held anything. It finds all of that only in a process with one processor.
func empty(pool *sync.Pool) (held bool) {
	maker := pool.New
	for pool.New = nil; pool.Get() != nil; {
		held = true
	}
	pool.New = maker
	return held
}

// fieldOf returns a field that may be read and set, though it is unexported. The struct must have an address.
func fieldOf(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Field(i).Type(), unsafe.Pointer(v.Field(i).UnsafeAddr())).Elem()
}

// copyOf returns a shallow copy that has an address.
func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

func memoryOf(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}
