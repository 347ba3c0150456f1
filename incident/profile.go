package incident

// A Signature identifies a profile.
type Signature Key
