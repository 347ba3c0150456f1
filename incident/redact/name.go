package redact

import "strings"

// secrecy is what a name says about the value that it names.
type secrecy uint8

const (
	public secrecy = iota
	// doubtful names, such as "key" or "sig", hide only values that look random.
	doubtful
	// credential names, such as "token", are also everyday words in error messages.
	credential
	// password names hide even values that look like words.
	password
	// authorization and cookie name HTTP headers, whose values have several parts.
	authorization
	cookie
)

// secrecyOf judges a name by its end: "db_password" and "apiKey" name secrets,
// "secret_name" and "max_tokens" do not.
func secrecyOf(name string) secrecy {
	name = trimOrdinal(name)
	if len(name) < len("pwd") {
		return public
	}
	// The last two letters, in lower case, dismiss most words.
	switch string([]byte{name[len(name)-2] | ' ', name[len(name)-1] | ' '}) {
	case "rd", "wd":
		return when(endsIn(name, "password", "passwd", "pwd") && name != "PWD" && name != "OLDPWD", password)
	case "se", "de":
		return max(when(endsIn(name, "passphrase", "passcode"), password), when(endsIn(name, "secretkeybase"), credential))
	case "ss":
		return secrecyOfPass(name)
	case "ey":
		return secrecyOfKey(name)
	case "et", "en":
		return when(endsIn(name, "secret", "token"), credential)
	case "on":
		return when(endsIn(name, "authorization"), authorization)
	case "ie":
		return when(endsIn(name, "cookie"), cookie)
	case "th":
		return max(when(endsIn(name, "rediscliauth", "masterauth", "basicauth"), credential), when(endsIn(name, "auth"), doubtful))
	case "id", "re", "ls", "ta", "ig":
		return when(name == "sig" || endsIn(name, "sessionid", "secretid", "signature", "credentials", "keydata"), doubtful)
	}
	return public
}

func secrecyOfKey(name string) secrecy {
	switch {
	case !endsIn(name, "key"), endsIn(name, "publickey", "hostkey", "cachekey", "idempotencykey", "partitionkey", "objectkey"):
		return public
	case endsIn(name, "apikey", "accesskey", "secretkey", "privatekey", "accountkey", "appkey", "applicationkey", "authkey",
		"signingkey", "encryptionkey", "masterkey", "licensekey", "subscriptionkey", "integrationkey", "clientkey"):
		return credential
	}
	return doubtful
}

// secrecyOfPass tells "DB_PASS" from "bypass", nginx's "proxy_pass" and a test's "PASS".
func secrecyOfPass(name string) secrecy {
	switch {
	case !endsIn(name, "pass"), endsIn(name, "bypass", "compass", "proxypass", "cgipass", "askpass", "lowpass"), name == "sshpass":
		return public
	case len(name) == len("pass"):
		return credential
	}
	return password
}

func when(holds bool, kind secrecy) secrecy {
	if holds {
		return kind
	}
	return public
}

// trimOrdinal makes "API_KEY_2" and "password1" the names that they number.
func trimOrdinal(name string) string {
	end := len(name)
	for end > 0 && digit.has(name[end-1]) {
		end--
	}
	if end < len(name) {
		return strings.TrimSuffix(name[:end], "_")
	}
	return name
}

// endsIn reports whether name ends in one of the lower-case suffixes, whatever
// its case and whatever stands between its words.
func endsIn(name string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		i, j := len(name)-1, len(suffix)-1
		for ; i >= 0 && j >= 0; i-- {
			if name[i]|' ' == suffix[j] {
				j--
			} else if !(joiner | blank).has(name[i]) {
				break
			}
		}
		if j < 0 {
			return true
		}
	}
	return false
}

// hides reports whether a value that is plainly assigned to such a name is a secret.
func (kind secrecy) hides(v value) bool {
	switch {
	case kind == public, !v.given():
		return false
	case kind == password:
		return true
	case kind == doubtful:
		return v.random()
	}
	// A few characters are a count, or the token that a parser did not expect.
	return len(v.text) > 3 && (len(v.text) > 5 || !(digit | joiner).covers(v.text))
}

// take returns where v is, if such a name hides it.
func (kind secrecy) take(v value) span {
	if kind.hides(v) {
		return v.span
	}
	return span{}
}
