package history

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"dejavu/incident/internal/textfile"
)

// The values of [Options.DateOrder].
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
)

var (
	errDateOrder = errors.New("pass --dates dmy or --dates mdy")
	errNotADate  = errors.New("not a date that dejavu can read: write it like 2026-02-14 03:12")
)

// A calendar settles, for one file, whether 03/02/2026 is in February or in March.
type calendar struct {
	order string
	// survey looks through the whole file. It is nil in the pass that does so.
	survey   func() evidence
	surveyed bool
	evidence evidence
}

// evidence holds a line whose date can only be day first, and one whose date can only be month first.
type evidence struct{ dayFirst, monthFirst int }

// settle returns the day and the month of a date whose first two numbers could be either.
func (c *calendar) settle(date numericDate, line int) (day, month int, err error) {
	order := c.order
	switch {
	case order != "":
	case date.shortYear && date.separator == "-":
		return 0, 0, fmt.Errorf("ambiguous, as it could start with the year; if it does not, %w", errDateOrder)
	case date.first > 12:
		order, c.evidence.dayFirst = dayFirst, cmp.Or(c.evidence.dayFirst, line)
	case date.second > 12:
		order, c.evidence.monthFirst = monthFirst, cmp.Or(c.evidence.monthFirst, line)
	case date.first != date.second && c.survey != nil:
		if order, err = c.orderOfFile(date); err != nil {
			return 0, 0, err
		}
	}
	if order == monthFirst {
		return date.second, date.first, nil
	}
	return date.first, date.second, nil
}

func (c *calendar) orderOfFile(date numericDate) (string, error) {
	if !c.surveyed {
		c.evidence, c.surveyed = c.survey(), true
	}
	switch seen := c.evidence; {
	case seen.dayFirst > 0 && seen.monthFirst > 0:
		return "", fmt.Errorf("ambiguous, as line %d has the day first and line %d the month: mend one, or %w",
			seen.dayFirst, seen.monthFirst, errDateOrder)
	case seen.monthFirst > 0:
		return monthFirst, nil
	case seen.dayFirst > 0 || date.separator == ".": // dots are written day first everywhere
		return dayFirst, nil
	}
	return "", fmt.Errorf("ambiguous, and no date in the file shows whether day or month comes first: %w", errDateOrder)
}

// timeOf reads a time, which is zero when the value is blank. It is in UTC,
// except that a record that dejavu wrote keeps its offsets.
func (e *entry) timeOf(v value) time.Time {
	if v.empty() {
		return time.Time{}
	}
	at, err := e.parseTime(strings.TrimSpace(v.String()), v.key)
	if year := at.UTC().Year(); err == nil && (year < 1 || year > 9999) {
		err = errNotADate
	}
	if err != nil {
		e.fail("%s %q is %w", cmp.Or(v.key, "the time"), excerpt(v.String()), err)
		return time.Time{}
	}
	if e.exact && isOffsetPortable(at) {
		return at
	}
	return at.UTC()
}

// isOffsetPortable reports whether a time has an offset, and RFC 3339 can spell it.
func isOffsetPortable(at time.Time) bool {
	_, offset := at.Zone()
	_, err := at.MarshalText()
	return offset != 0 && offset%60 == 0 && err == nil
}

func (e *entry) parseTime(s, column string) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339, s); err == nil {
		return at, nil
	}
	if s == "0" || isPlaceholder(s) {
		return time.Time{}, nil
	}
	if number, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64); err == nil {
		return e.numericTime(s, number, column)
	}
	written, ok := parseWritten(s)
	if !ok {
		return time.Time{}, errNotADate
	}
	if written.numeric.separator != "" {
		var err error
		if written.day, written.month, err = e.reader.calendar.settle(written.numeric, e.line); err != nil {
			return time.Time{}, err
		}
	}
	wall, ok := written.wallClock()
	switch order := e.reader.DateOrder; {
	case !ok && order != "" && written.month > 12:
		return time.Time{}, fmt.Errorf("not a date under --dates %s", order)
	case !ok:
		return time.Time{}, errNotADate
	}
	return e.place(wall, written.zone, column)
}

// numericTime reads a spreadsheet's count of days, a date such as 20260214, or a Unix time in any unit.
func (e *entry) numericTime(s string, number float64, column string) (time.Time, error) {
	const serial1970, serial2100, unix1980 = 25569, 73051, 315532800
	if serial1970 <= number && number < serial2100 {
		return e.place(time.Unix(int64(math.Round((number-serial1970)*24*60*60)), 0).UTC(), "", column)
	}
	for _, layout := range []string{"20060102", "200601021504", "20060102150405"} {
		if wall, err := time.Parse(layout, s); err == nil && wall.Year() >= 1970 && wall.Year() < 2100 {
			return e.place(wall, "", column)
		}
	}
	if at, ok := textfile.ParseTime(s); ok && number >= unix1980 {
		return at, nil
	}
	return time.Time{}, errNotADate
}

// place moves a wall-clock time into its zone: the one written beside it, else
// the one in its column's name, as in "Start (UTC)", else the option's.
func (e *entry) place(wall time.Time, written, column string) (time.Time, error) {
	if hint := remark(column); written == "" && isZone(hint) {
		written = hint
	}
	in := func(zone *time.Location) time.Time {
		return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone)
	}
	local := in(cmp.Or(e.reader.Zone, time.UTC))
	if written == "" {
		if e.reader.Zone == nil && !wall.Equal(wall.Truncate(24*time.Hour)) {
			e.reader.warn("times without a zone are read as UTC; pass --zone if they are local")
		}
		return local, nil
	}
	if name, _ := local.Zone(); strings.EqualFold(name, written) {
		return local, nil
	}
	if offset, ok := zoneOffset(written); ok {
		return in(time.FixedZone("", offset)), nil
	}
	if e.reader.Zone != nil && len(written) == len("PT") && isZone(written) { // standard or daylight time, as the date has it
		return local, nil
	}
	return time.Time{}, fmt.Errorf("in the zone %s, which is unknown or has several meanings: pass one such as --zone Europe/London", strings.ToUpper(written))
}
