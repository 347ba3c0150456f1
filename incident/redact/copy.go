package redact

import (
	"cmp"
	"reflect"
	"slices"
)

// Copy returns v with every string that is reachable through exported fields,
// map keys included, passed through [Redactor.Text]. A string under a map key
// that names a secret, such as "db_password", is replaced whole. Of keys that
// become equal, the one that sorted last stays. Byte slices are not text.
//
// Copy never changes v, but the result shares with v the parts that were
// already clean. v must not refer to itself.
func Copy[T any](r *Redactor, v T) T {
	r.clean(reflect.ValueOf(&v).Elem(), public)
	return v
}

// textUnder redacts a text that is stored under a name of the given secrecy.
func (r *Redactor) textUnder(kind secrecy, text string) string {
	if kind != public && kind.hides(value{text: Printable(text)}) {
		return marker
	}
	return r.Text(text)
}

// dirty reports whether anything in v has to change.
func (r *Redactor) dirty(v reflect.Value, kind secrecy) bool {
	switch v.Kind() {
	case reflect.String:
		return r.textUnder(kind, v.String()) != v.String()
	case reflect.Pointer, reflect.Interface:
		return r.dirty(v.Elem(), kind)
	case reflect.Struct:
		for i := range v.NumField() {
			if isVisible(v, i) && r.dirty(v.Field(i), public) {
				return true
			}
		}
	case reflect.Slice, reflect.Array:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return false
		}
		for i := range v.Len() {
			if r.dirty(v.Index(i), kind) {
				return true
			}
		}
	case reflect.Map:
		return r.dirtyMap(v)
	}
	return false
}

func (r *Redactor) dirtyMap(v reflect.Value) bool {
	// Labels are the common case, and reflection would allocate for each.
	if labels, ok := reflect.TypeAssert[map[string]string](v); ok {
		for name, text := range labels {
			if r.Text(name) != name || r.textUnder(secrecyOf(name), text) != text {
				return true
			}
		}
		return false
	}
	for key, element := range v.Seq2() {
		if r.dirty(key, public) || r.dirty(element, secrecyOf(keyName(key))) {
			return true
		}
	}
	return false
}

// clean redacts the settable v, replacing whatever it refers to with a copy first.
func (r *Redactor) clean(v reflect.Value, kind secrecy) {
	if !r.dirty(v, kind) {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(r.textUnder(kind, v.String()))
	case reflect.Pointer:
		v.Set(r.cleaned(v.Elem(), kind).Addr())
	case reflect.Interface:
		v.Set(r.cleaned(v.Elem(), kind))
	case reflect.Struct:
		for i := range v.NumField() {
			if isVisible(v, i) {
				r.clean(v.Field(i), public)
			}
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			r.clean(v.Index(i), kind)
		}
	case reflect.Map:
		keys, fresh := v.MapKeys(), reflect.MakeMapWithSize(v.Type(), v.Len())
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(keyName(a), keyName(b)) })
		for _, key := range keys {
			name := r.cleaned(key, public)
			fresh.SetMapIndex(name, r.cleaned(v.MapIndex(key), max(secrecyOf(keyName(key)), secrecyOf(keyName(name)))))
		}
		v.Set(fresh)
	}
}

// cleaned returns a redacted, addressable copy of v.
func (r *Redactor) cleaned(v reflect.Value, kind secrecy) reflect.Value {
	fresh := reflect.New(v.Type()).Elem()
	fresh.Set(v)
	r.clean(fresh, kind)
	return fresh
}

// isVisible reports whether a struct's field is exported, or embeds a struct whose fields may be.
func isVisible(v reflect.Value, i int) bool {
	field := v.Field(i)
	return field.CanInterface() || field.Kind() == reflect.Struct && v.Type().Field(i).Anonymous
}

func keyName(key reflect.Value) string {
	if key.Kind() == reflect.Interface {
		key = key.Elem()
	}
	if key.Kind() != reflect.String {
		return ""
	}
	return key.String()
}
