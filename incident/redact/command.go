package redact

import "strings"

// secretFlags holds the letters of the short flags through which one program
// takes a secret. The same letters are harmless elsewhere: "mkdir -p", "ssh -p 22".
type secretFlags struct {
	// attached flags take it only as "-pSecret".
	attached string
	// either flags take it as "-pSecret" or "-p Secret".
	either string
	// pair flags take "user:password".
	pair string
}

func flagsOf(program string) (secretFlags, bool) {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mysqlcheck", "mysqlimport", "mysqlbinlog", "mysqlsh", "mariadb", "mariadb-dump", "mariadb-admin":
		return secretFlags{attached: "p"}, true
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "rabbitmqadmin", "login":
		return secretFlags{either: "p"}, true
	case "redis-cli", "valkey-cli", "redis-benchmark":
		return secretFlags{either: "a"}, true
	case "sqlcmd", "ipmitool":
		return secretFlags{either: "P"}, true
	case "ldapsearch", "ldapmodify", "ldapadd":
		return secretFlags{either: "w"}, true
	case "curl", "etcdctl":
		return secretFlags{pair: "uU"}, true
	case "ssh", "scp", "docker", "mkdir":
		return secretFlags{}, true
	}
	return secretFlags{}, false
}

// flagValue returns the secret that a command-line flag carries.
func (s *scanner) flagValue(flag span) span {
	text, name := s.text, flag.of(s.text)
	if len(name) < len("-p") {
		return span{}
	}
	short := flag.start + len("-p")
	switch kind := secrecyOf(name); {
	case oneOf(name[1], s.flags.attached) && name != "-password":
		return password.take(valueAt(text, short))
	case oneOf(name[1], s.flags.either) && name != "-password":
		s.flags.either = "" // a later one belongs to the program that this one runs
		return password.take(argument(text, short))
	case oneOf(name[1], s.flags.pair):
		return afterUser(text, argument(text, short))
	case s.flags.pair != "" && (name == "--user" || name == "--proxy-user" || endsInPairFlag(name, s.flags.pair)):
		return afterUser(text, argument(text, flag.end))
	case kind == public, strings.HasPrefix(name, "--no-"), strings.HasPrefix(name, "--ask-"):
		return span{}
	case at(text, flag.end) != ' ':
		return field{text, flag, kind}.secret()
	default:
		if v := argument(text, flag.end); !isRemark(v.text) && !listed(v.text, "flag option argument and or to") {
			return kind.take(v)
		}
		return span{}
	}
}

// endsInPairFlag reports whether name is a cluster of short flags such as "-sSu".
func endsInPairFlag(name, letters string) bool {
	return name[1] != '-' && oneOf(name[len(name)-1], letters)
}

// argument returns the value after a flag that ends at i. Another flag is no value.
func argument(text string, i int) value {
	if at(text, i) == '=' {
		return valueAt(text, i+1)
	}
	if i = blank.skip(text, i); oneOf(at(text, i), `-\|&<>`) && quoteLen(text, i) == 0 {
		return value{}
	}
	return valueAt(text, i)
}

// afterUser returns the password in "user:password".
func afterUser(text string, v value) span {
	colon := strings.IndexByte(v.text, ':')
	if colon < 0 {
		return span{}
	}
	v.start += colon + 1
	if strings.HasPrefix(text[v.start:], marker) {
		return span{}
	}
	v.text = v.of(text)
	return password.take(v)
}
