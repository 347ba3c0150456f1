package analyzer

// P is temporary.
var P = map[string]float64{}

func p(name string, value float64) float64 {
	if v, ok := P[name]; ok {
		return v
	}
	return value
}
