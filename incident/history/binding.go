package history

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A mapping is one --map field=column.
type mapping struct {
	field  *field
	label  string // set for labels.NAME
	column string
}

func parseMap(columns map[string]string) ([]mapping, error) {
	var mapped []mapping
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		m := mapping{column: strings.TrimSpace(columns[name])}
		if label, ok := strings.CutPrefix(name, "labels."); ok {
			m.label = label
		} else if m.field = fieldCalled(name); m.field == nil {
			var known []string
			for _, f := range fields() {
				known = append(known, f.name)
			}
			return nil, fmt.Errorf("--map: unknown field %q: use labels.NAME or one of %s", name, strings.Join(known, ", "))
		}
		mapped = append(mapped, m)
	}
	return mapped, nil
}

func fieldCalled(name string) *field {
	asked, all := value{name: fold(name)}, fields()
	i := slices.IndexFunc(all, func(f field) bool { return asked.named(f.name) })
	if i < 0 {
		i = slices.IndexFunc(all, func(f field) bool { return slices.ContainsFunc(f.names(false), asked.named) })
	}
	if i < 0 {
		return nil
	}
	return &all[i]
}

// locate returns the index of the mapped member, or -1, and the path that leads on into it.
func (m mapping) locate(record value) (index int, path string) {
	if m.column == "" {
		return -1, ""
	}
	if i := slices.IndexFunc(record.items, func(v value) bool { return strings.EqualFold(v.key, m.column) }); i >= 0 {
		return i, ""
	}
	steps := []string{fold(m.column)}
	if !record.has(steps[0]) {
		steps = strings.Split(m.column, ".")
		for i := range steps {
			steps[i] = fold(steps[i])
		}
	}
	return slices.IndexFunc(record.items, func(v value) bool { return v.name == steps[0] }), strings.Join(steps[1:], ".")
}

// A binding says how to read all records that have the same keys in the same order.
type binding struct {
	slots    []slot
	unread   []int
	repeated string // a key that stands twice
}

// A slot ties a member of the record to a field.
type slot struct {
	mapping
	member int
	path   string
}

func bind(record value, mapped []mapping, inTable bool) binding {
	var b binding
	taken := make([]bool, len(record.items))
	byField := map[*field][]slot{}
	for _, m := range mapped {
		byField[m.field] = append([]slot{}, byField[m.field]...) // mapped, even when to nothing
		if i, path := m.locate(record); i >= 0 {
			taken[i] = true
			byField[m.field] = append(byField[m.field], slot{mapping: m, member: i, path: path})
		}
	}
	all := fields()
	for i := range all {
		f := &all[i]
		slots, isMapped := byField[f]
		if !isMapped {
			slots = claim(f, record, taken, inTable)
		}
		b.slots = append(b.slots, slots...)
	}
	b.slots = append(b.slots, byField[nil]...)
	keys := map[string]bool{}
	for i, member := range record.items {
		if !taken[i] {
			b.unread = append(b.unread, i)
		}
		if keys[member.key] && !inTable {
			b.repeated = member.key
		}
		keys[member.key] = true
	}
	return b
}

// claim takes the members that a field reads from those that are not yet taken.
func claim(f *field, record value, taken []bool, inTable bool) []slot {
	var slots []slot
	for _, name := range f.names(inTable) {
		for i := range record.items {
			if taken[i] || !record.items[i].named(name) {
				continue
			}
			taken[i], slots = true, append(slots, slot{mapping: mapping{field: f}, member: i})
			if !f.many {
				return slots
			}
		}
	}
	return slots
}

// bindingOf remembers bindings, as a history's records come in few shapes.
func (r *reader) bindingOf(record value) binding {
	const shapes, longestShape = 512, 16 << 10
	r.shape = r.shape[:0]
	for i := range record.items {
		r.shape = append(append(r.shape, record.items[i].key...), 0xff) // never part of UTF-8
	}
	if b, ok := r.bindings[string(r.shape)]; ok {
		return b
	}
	b := bind(record, r.mapped, r.sheet)
	for _, s := range b.slots {
		r.mapSeen[s.column] = true
	}
	if len(r.bindings) < shapes && (r.sheet || len(r.shape) < longestShape) {
		r.bindings[string(r.shape)] = b
	}
	return b
}

// readFields reads a record by the names of its members. After a tracker's
// reader, only what --map names and what a team added is left to read.
func (e *entry) readFields(afterTracker bool) {
	b := e.reader.bindingOf(e.value)
	if b.repeated != "" {
		e.fail("%q stands twice: are two records run together?", excerpt(b.repeated))
	}
	if key := e.str("key"); !afterTracker && key != "" {
		e.exact = e.Incident.Key.UnmarshalText([]byte(key)) == nil
	}
	for _, s := range b.slots {
		v := e.items[s.member]
		if s.path != "" {
			v = v.get(s.path)
		}
		if e.exact && e.reader.sheet {
			v.text = unguard(v.text)
		}
		switch {
		case v.kind == absent || v.empty() && !e.exact:
		case s.label != "":
			e.label(s.label, v.String())
		case !afterTracker || s.column != "" || s.field.added:
			s.field.read(e, v)
		}
	}
	e.readTimes()
	e.readVerdicts()
	if afterTracker {
		return
	}
	e.shiftTicket()
	for _, i := range b.unread {
		if !e.items[i].empty() {
			e.reader.ignore(e.items[i].key)
		}
	}
}
