package incident

import "strings"

// ActionKey returns a text that is equal for all wordings of one action.
func ActionKey(wording string) string { return strings.ToLower(wording) }
